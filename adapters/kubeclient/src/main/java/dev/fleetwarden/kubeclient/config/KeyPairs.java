package dev.fleetwarden.kubeclient.config;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.ECPublicKey;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;

/** Tells whether two keys are the halves of one pair. */
final class KeyPairs {
  private KeyPairs() {}

  static boolean match(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
    return (key instanceof ECPrivateKey scalar && publicKey instanceof ECPublicKey point)
        ? derives(scalar, point)
        : signsFor(key, publicKey);
  }

  /** This takes a twentieth of the time of a signature and its check. */
  private static boolean derives(ECPrivateKey key, ECPublicKey publicKey) {
    var info = SubjectPublicKeyInfo.getInstance(publicKey.getEncoded());
    var curve =
        CustomNamedCurves.getByOID(
            ASN1ObjectIdentifier.getInstance(info.getAlgorithm().getParameters()));
    if (curve == null || !key.getParams().getOrder().equals(curve.getN())) {
      return false;
    }
    var derived =
        new FixedPointCombMultiplier()
            .multiply(curve.getG(), key.getS().mod(curve.getN()))
            .normalize();
    return !derived.isInfinity()
        && derived.getAffineXCoord().toBigInteger().equals(publicKey.getW().getAffineX())
        && derived.getAffineYCoord().toBigInteger().equals(publicKey.getW().getAffineY());
  }

  private static boolean signsFor(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    var signature =
        Signature.getInstance(
            key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : key.getAlgorithm());
    signature.initSign(key);
    signature.update(publicKey.getEncoded());
    var signed = signature.sign();
    signature.initVerify(publicKey);
    signature.update(publicKey.getEncoded());
    return signature.verify(signed);
  }
}
