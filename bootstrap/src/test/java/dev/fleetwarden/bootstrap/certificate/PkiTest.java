package dev.fleetwarden.bootstrap.certificate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.certificate.AgentRequest;
import dev.fleetwarden.domain.certificate.CertificateOrder;
import dev.fleetwarden.domain.certificate.CertificateSubject;
import dev.fleetwarden.domain.certificate.Validity;
import dev.fleetwarden.pki.certificate.BouncyCastlePki;
import dev.fleetwarden.pki.controlplane.SelfSignedAuthority;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.junit.jupiter.api.Test;

class PkiTest {
  private final BouncyCastlePki pki = new BouncyCastlePki();

  @Test
  void aChainEndsWithItsFirstExpiry() {
    var authority = new SelfSignedAuthority("test");
    var start = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    var leaf = authority.client("ci", List.of(), start, start.plus(Duration.ofDays(5000)));
    var facts =
        pki.describe(leaf.certificatePem() + authority.root().certificatePem()).orElseThrow();
    assertThat(facts.validity())
        .isEqualTo(new Validity(start, authority.root().certificate().getNotAfter().toInstant()));
    assertThat(facts.lifetime()).isEqualTo(Duration.ofDays(5000));
    assertThat(pki.describe("no certificate")).isEmpty();
  }

  @Test
  void aRequestRepeatsTheWholeSubject() throws IOException {
    var whole = "CN=ci,O=a+O=b\\, c,OU=zoë,C=DE";
    var subject = new CertificateSubject("ci", List.of("a", "b, c"));
    var pem =
        pki.request(
                new CertificateOrder(
                    subject, Optional.of(whole), CertificateOrder.CLIENT_SIGNER, Optional.empty()))
            .request();
    var parsed =
        new PKCS10CertificationRequest(
            Base64.getMimeDecoder().decode(pem.replaceAll("-----.*-----", "")));
    assertThat(new X500Principal(parsed.getSubject().getEncoded()))
        .isEqualTo(new X500Principal(whole));
    assertThat(pki.inspect(pem)).contains(new AgentRequest.Content(subject, false));
  }
}
