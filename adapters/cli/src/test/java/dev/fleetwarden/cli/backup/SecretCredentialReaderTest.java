package dev.fleetwarden.cli.backup;

import static dev.fleetwarden.application.backup.TestObjects.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.backup.CredentialReader;
import dev.fleetwarden.application.backup.CredentialReaderContract;
import dev.fleetwarden.application.controlplane.CertifiedKey;
import dev.fleetwarden.pki.controlplane.SelfSignedAuthority;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class SecretCredentialReaderTest extends CredentialReaderContract {
  @Override
  protected CredentialReader reader() {
    return new SecretCredentialReader();
  }

  @Override
  protected String kubeconfigFor(String server) {
    return kubeconfig(server, "token: made-up");
  }

  @Override
  protected String credentialEndingAt(Instant end) {
    var client = certificate(end);
    return kubeconfig(
        "https://127.0.0.1:1",
        "client-certificate-data: %s, client-key-data: %s"
            .formatted(base64(client.certificatePem()), base64(client.keyPem())));
  }

  @Test
  void aTlsPairComesBeforeAKubeconfigUnlessTheLeaseNamesThatKey() {
    var pairEnds = Instant.parse("2030-01-01T09:00:00Z");
    var kubeconfigEnds = pairEnds.plusSeconds(60);
    var pair = certificate(pairEnds);
    var both = secret(credentialEndingAt(kubeconfigEnds));
    both = with(both, "data tls.crt", base64(pair.certificatePem()));
    both = with(both, "data tls.key", base64(pair.keyPem()));

    assertThat(reader().expiryOf(LEASE, both)).hasValue(pairEnds);
    assertThat(reader().expiryOf(with(LEASE, "spec secretRef key", "value"), both))
        .hasValue(kubeconfigEnds);
  }

  private static CertifiedKey certificate(Instant end) {
    return new SelfSignedAuthority("test").client("ann", List.of(), end.minusSeconds(3600), end);
  }

  private static String kubeconfig(String server, String user) {
    return base64(
        """
        apiVersion: v1
        kind: Config
        clusters: [{name: one, cluster: {server: "%s"}}]
        users: [{name: one, user: {%s}}]
        contexts: [{name: one, context: {cluster: one, user: one}}]
        """
            .formatted(server, user));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
