package dev.fleetwarden.application.controlplane;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;

/** A private key with its certificate, both as the JDK takes them and in PEM. */
public record CertifiedKey(
    X509Certificate certificate, PrivateKey key, String certificatePem, String keyPem) {
  @Override
  public String toString() {
    return "CertifiedKey[" + certificate.getSubjectX500Principal() + "]";
  }
}
