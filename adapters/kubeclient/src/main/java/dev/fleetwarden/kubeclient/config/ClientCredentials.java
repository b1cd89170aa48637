package dev.fleetwarden.kubeclient.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.application.cluster.ClientCertificate;
import dev.fleetwarden.application.cluster.ClientCredential;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Optional;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/** Makes credentials of text. A fault is a {@link KubeconfigException}. */
public final class ClientCredentials {
  private ClientCredentials() {}

  public static ClientCredential bearer(String token) {
    var bare = token.strip();
    if (bare.chars().anyMatch(c -> c < ' ' || c > '~')) {
      throw KubeconfigException.invalid("the token holds a character that no header can carry");
    }
    return new ClientCredential(Optional.of(ClientCredential.BEARER + bare), Optional.empty());
  }

  static ClientCredential basic(String user, String password) {
    return new ClientCredential(
        Optional.of(okhttp3.Credentials.basic(user, password, UTF_8)), Optional.empty());
  }

  /**
   * Reads an RSA, EC or Ed25519 key in PKCS#1, SEC 1 or PKCS#8 form.
   *
   * @throws KubeconfigException if either is damaged, or they do not belong together
   */
  public static ClientCertificate certificate(String certificates, String key) {
    var chain = Pem.certificates(certificates, "the client certificate");
    if (key.contains("ENCRYPTED PRIVATE KEY") || key.contains("4,ENCRYPTED")) {
      throw KubeconfigException.invalid("the client key is encrypted");
    }
    var keys = Pem.blocks(key, label -> label.endsWith("PRIVATE KEY"), "the client key");
    if (keys.isEmpty()) {
      throw KubeconfigException.invalid("the client key holds no complete PEM private key");
    }
    var publicKey = chain.getFirst().getPublicKey();
    return privateHalf(publicKey, keys.getFirst())
        .map(privateKey -> new ClientCertificate(chain, privateKey))
        .orElseThrow(
            () ->
                KubeconfigException.invalid(
                    "the client key does not match the client certificate"));
  }

  private static Optional<PrivateKey> privateHalf(PublicKey publicKey, byte[] der) {
    try {
      var factory = KeyFactory.getInstance(publicKey.getAlgorithm());
      PrivateKey key;
      try {
        key = factory.generatePrivate(new PKCS8EncodedKeySpec(der));
      } catch (InvalidKeySpecException notPkcs8) {
        // PKCS#8 is the older form plus an algorithm identifier, which the public key has too.
        var algorithm = SubjectPublicKeyInfo.getInstance(publicKey.getEncoded()).getAlgorithm();
        key =
            factory.generatePrivate(
                new PKCS8EncodedKeySpec(new PrivateKeyInfo(algorithm, der).getEncoded()));
      }
      return KeyPairs.match(key, publicKey) ? Optional.of(key) : Optional.empty();
    } catch (GeneralSecurityException | IOException _) {
      return Optional.empty();
    }
  }
}
