package dev.fleetwarden.pki;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.KeyPair;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.util.Base64;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/** Writes keys and certificates as PEM, with the same line ends on every system. */
public final class Pem {
  private static final Base64.Encoder LINES = Base64.getMimeEncoder(64, new byte[] {'\n'});

  private Pem() {}

  public static String certificate(X509Certificate certificate) {
    try {
      return block("CERTIFICATE", certificate.getEncoded());
    } catch (CertificateEncodingException e) {
      throw new IllegalArgumentException("The certificate cannot be encoded", e);
    }
  }

  /** An EC key in SEC 1, the one form that every Kubernetes client reads; others in PKCS #8. */
  public static String privateKey(KeyPair pair) {
    if (!(pair.getPrivate() instanceof ECPrivateKey key)) {
      return block("PRIVATE KEY", pair.getPrivate().getEncoded());
    }
    var publicPart = SubjectPublicKeyInfo.getInstance(pair.getPublic().getEncoded());
    var sec1 =
        new org.bouncycastle.asn1.sec.ECPrivateKey(
            key.getParams().getOrder().bitLength(),
            key.getS(),
            publicPart.getPublicKeyData(),
            publicPart.getAlgorithm().getParameters());
    try {
      return block("EC PRIVATE KEY", sec1.getEncoded());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String block(String label, byte[] der) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(label, LINES.encodeToString(der), label);
  }
}
