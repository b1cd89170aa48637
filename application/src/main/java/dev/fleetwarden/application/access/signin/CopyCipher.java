package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken.Copy;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.KEM;

/**
 * Encrypts a refresh token for a sign-in whose own token is not at hand, with the key encapsulation
 * of RFC 9180. The private key is stored beside it, encrypted under that token.
 */
final class CopyCipher {
  private static final String CURVE = "X25519";

  private CopyCipher() {}

  static Copy first(String evidence, BearerToken holder, Instant now) {
    try {
      var pair = KeyPairGenerator.getInstance(CURVE).generateKeyPair();
      var privateKey =
          TokenCipher.encrypt(text(pair.getPrivate().getEncoded()), TokenCipher.keyOf(holder));
      var empty = new Copy(holder.name(), now, text(pair.getPublic().getEncoded()), privateKey, "");
      return replace(empty, evidence).orElseThrow();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has X25519", e);
    }
  }

  /** Nothing if the stored key was damaged. */
  static Optional<Copy> replace(Copy copy, String evidence) {
    try {
      var key =
          KeyFactory.getInstance(CURVE)
              .generatePublic(new X509EncodedKeySpec(bytes(copy.publicKey())));
      var made = KEM.getInstance("DHKEM").newEncapsulator(key).encapsulate();
      return Optional.of(
          copy.holding(
              text(made.encapsulation())
                  + "."
                  + TokenCipher.encrypt(evidence, made.key().getEncoded())));
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /** Nothing if the stored text was damaged. */
  static Optional<String> open(Copy copy, BearerToken holder) {
    var privateKey = TokenCipher.decrypt(copy.sealedPrivateKey(), TokenCipher.keyOf(holder));
    var parts = copy.sealed().split("\\.", 2);
    if (privateKey.isEmpty() || parts.length != 2) {
      return Optional.empty();
    }
    try {
      var key =
          KeyFactory.getInstance(CURVE)
              .generatePrivate(new PKCS8EncodedKeySpec(bytes(privateKey.get())));
      var secret = KEM.getInstance("DHKEM").newDecapsulator(key).decapsulate(bytes(parts[0]));
      return TokenCipher.decrypt(parts[1], secret.getEncoded());
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private static String text(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static byte[] bytes(String text) {
    return Base64.getDecoder().decode(text);
  }
}
