package dev.fleetwarden.application.certificate;

import dev.fleetwarden.domain.certificate.KeyId;

/** A private key and the PKCS #10 request that it signed, both in PEM. */
public record KeyedRequest(KeyId id, String privateKey, String request) {
  @Override
  public String toString() {
    return id.requestName();
  }
}
