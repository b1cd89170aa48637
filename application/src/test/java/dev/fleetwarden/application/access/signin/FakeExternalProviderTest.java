package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.Person;
import java.net.URI;

class FakeExternalProviderTest extends ExternalProviderContract {
  private final FakeExternalProvider fake = new FakeExternalProvider();

  @Override
  protected ExternalProvider provider() {
    return fake;
  }

  @Override
  protected String visit(URI page, Person person) {
    return fake.visit(page, person);
  }

  @Override
  protected void disconnect() {
    fake.setDown(true);
  }
}
