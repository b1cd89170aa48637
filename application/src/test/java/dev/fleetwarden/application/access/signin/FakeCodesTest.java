package dev.fleetwarden.application.access.signin;

class FakeCodesTest extends CodeStoreContract {
  private final FakeCodes fake = new FakeCodes();

  @Override
  protected CodeStore store() {
    return fake;
  }

  @Override
  protected void setDown(boolean down) {
    fake.setDown(down);
  }
}
