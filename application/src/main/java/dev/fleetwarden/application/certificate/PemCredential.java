package dev.fleetwarden.application.certificate;

/** A certificate chain and its private key, both in PEM. */
public record PemCredential(String chain, String privateKey) {
  @Override
  public String toString() {
    return "a certificate and its key";
  }
}
