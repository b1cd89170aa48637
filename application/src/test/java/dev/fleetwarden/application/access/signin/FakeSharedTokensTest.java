package dev.fleetwarden.application.access.signin;

class FakeSharedTokensTest extends SharedTokenStoreContract {
  private final FakeSharedTokens store = new FakeSharedTokens();

  @Override
  protected SharedTokenStore store() {
    return store;
  }

  @Override
  protected void setDown(boolean down) {
    store.setDown(down);
  }
}
