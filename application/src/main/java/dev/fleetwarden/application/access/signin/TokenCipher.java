package dev.fleetwarden.application.access.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.Provider;
import dev.fleetwarden.domain.access.signin.SealedAssertion;
import dev.fleetwarden.domain.digest.Digests;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Makes tokens, and encrypts a provider's evidence for the holder of one. The hub keeps only a
 * token's hash, so a reader of the hub, or of its backups, gets no refresh token either.
 */
final class TokenCipher {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private TokenCipher() {}

  static BearerToken newToken() {
    return BearerToken.from(random(BearerToken.ENTROPY_BYTES));
  }

  static SealedAssertion seal(
      Assertion assertion, Provider provider, BearerToken key, Instant given) {
    return new SealedAssertion(
        assertion.person(),
        provider,
        encrypt(assertion.evidence(), keyOf(key)),
        given,
        assertion.sharedBy());
  }

  /** Nothing if the stored text was damaged. */
  static Optional<Assertion> open(SealedAssertion sealed, BearerToken key) {
    return decrypt(sealed.sealedEvidence(), keyOf(key))
        .map(evidence -> new Assertion(sealed.person(), evidence, sealed.sharedBy()));
  }

  static String encrypt(String text, byte[] key) {
    var nonce = random(NONCE_BYTES);
    try {
      var sealed = cipher(Cipher.ENCRYPT_MODE, key, nonce).doFinal(text.getBytes(UTF_8));
      var whole = ByteBuffer.allocate(nonce.length + sealed.length).put(nonce).put(sealed).array();
      return Base64.getEncoder().encodeToString(whole);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has AES-GCM", e);
    }
  }

  static Optional<String> decrypt(String sealed, byte[] key) {
    try {
      var whole = Base64.getDecoder().decode(sealed);
      var plain =
          cipher(Cipher.DECRYPT_MODE, key, Arrays.copyOf(whole, NONCE_BYTES))
              .doFinal(whole, NONCE_BYTES, whole.length - NONCE_BYTES);
      return Optional.of(new String(plain, UTF_8));
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /** The label keeps the key apart from the token's name, which is a SHA-256 too. */
  static byte[] keyOf(BearerToken token) {
    return Digests.sha256("fleetwarden evidence " + token.value());
  }

  private static Cipher cipher(int mode, byte[] key, byte[] nonce) throws GeneralSecurityException {
    var cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
    return cipher;
  }

  private static byte[] random(int length) {
    var bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
