package dev.fleetwarden.application.backup;

import dev.fleetwarden.application.cluster.ClientCredential;
import dev.fleetwarden.application.cluster.ClusterAccess;
import dev.fleetwarden.application.cluster.Endpoint;
import java.time.Instant;
import java.util.Optional;

class FakeCredentialReaderTest extends CredentialReaderContract {
  private final FakeCredentialReader reader = new FakeCredentialReader();

  @Override
  protected CredentialReader reader() {
    return reader;
  }

  @Override
  protected String kubeconfigFor(String server) {
    reader.define(
        new ClusterAccess(new Endpoint(server, Optional.empty()), ClientCredential.NONE), server);
    return server;
  }

  @Override
  protected String credentialEndingAt(Instant end) {
    return end.toString();
  }
}
