package dev.fleetwarden.domain.certificate;

/** The fingerprint of a public key, in hexadecimal. */
public record KeyId(String value) {
  /** A key has one request, so whoever holds the key after a crash finds that request again. */
  public String requestName() {
    return "fleetwarden-" + value;
  }
}
