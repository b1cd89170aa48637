package dev.fleetwarden.application.access.signin;

class FakeSessionsTest extends SessionStoreContract {
  private final FakeSessions fake = new FakeSessions();

  @Override
  protected SessionStore store() {
    return fake;
  }

  @Override
  protected void setDown(boolean down) {
    fake.setDown(down);
  }
}
