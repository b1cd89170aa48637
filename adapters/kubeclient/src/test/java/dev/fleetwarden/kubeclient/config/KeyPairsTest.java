package dev.fleetwarden.kubeclient.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.interfaces.ECPrivateKey;
import java.security.spec.ECPrivateKeySpec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyPairsTest {
  @ParameterizedTest
  @CsvSource({"EC, 256", "EC, 384", "EC, 521", "Ed25519, 255", "RSA, 1024"})
  void aKeyMatchesItsOwnPublicHalfAlone(String algorithm, int bits)
      throws GeneralSecurityException {
    var pair = generate(algorithm, bits);

    assertThat(KeyPairs.match(pair.getPrivate(), pair.getPublic())).isTrue();
    assertThat(KeyPairs.match(generate(algorithm, bits).getPrivate(), pair.getPublic())).isFalse();
  }

  @Test
  void neitherAnotherCurveNorAnOddScalarMatches() throws GeneralSecurityException {
    var pair = generate("EC", 256);
    var key = (ECPrivateKey) pair.getPrivate();
    var order = key.getParams().getOrder();
    var larger = ((ECPrivateKey) generate("EC", 384).getPrivate()).getParams();

    for (var spec :
        List.of(
            new ECPrivateKeySpec(key.getS(), larger),
            // Its point has the same x.
            new ECPrivateKeySpec(order.subtract(key.getS()), key.getParams()),
            new ECPrivateKeySpec(order, key.getParams()),
            new ECPrivateKeySpec(BigInteger.ZERO, key.getParams()))) {
      var other = KeyFactory.getInstance("EC").generatePrivate(spec);
      assertThat(KeyPairs.match(other, pair.getPublic())).isFalse();
    }
  }

  private static KeyPair generate(String algorithm, int bits) throws GeneralSecurityException {
    var generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(bits);
    return generator.generateKeyPair();
  }
}
