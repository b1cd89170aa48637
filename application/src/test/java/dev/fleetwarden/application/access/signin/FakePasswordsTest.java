package dev.fleetwarden.application.access.signin;

class FakePasswordsTest extends PasswordProviderContract {
  private final FakePasswords fake = new FakePasswords();

  @Override
  protected PasswordProvider provider() {
    return fake;
  }

  @Override
  protected void set(String user, String password) {
    fake.set(user, password);
  }

  @Override
  protected void remove(String user) {
    fake.remove(user);
  }
}
