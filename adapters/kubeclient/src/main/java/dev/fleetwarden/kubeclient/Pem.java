package dev.fleetwarden.kubeclient;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds PEM blocks as Go does: whatever stands between them is ignored. */
final class Pem {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]++)-----([A-Za-z0-9+/=\\s]*+)-----END \\1-----");

  private Pem() {}

  static List<byte[]> blocks(String text, Predicate<String> label, String what) {
    try {
      return BLOCK
          .matcher(text)
          .results()
          .filter(block -> label.test(block.group(1)))
          .map(block -> Base64.getMimeDecoder().decode(block.group(2)))
          .toList();
    } catch (IllegalArgumentException e) {
      throw KubeconfigException.invalid(what + " is damaged PEM");
    }
  }

  static List<X509Certificate> certificates(String text, String what) {
    var found = new ArrayList<X509Certificate>();
    try {
      var factory = CertificateFactory.getInstance("X.509");
      for (var der : blocks(text, "CERTIFICATE"::equals, what)) {
        found.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der)));
      }
    } catch (CertificateException e) {
      throw KubeconfigException.invalid(what + " is not a valid X.509 certificate");
    }
    if (found.isEmpty()) {
      throw KubeconfigException.invalid(what + " holds no complete PEM certificate");
    }
    return List.copyOf(found);
  }
}
