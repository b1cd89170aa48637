package dev.fleetwarden.application.certificate;

import dev.fleetwarden.domain.certificate.AgentRequest;
import dev.fleetwarden.domain.certificate.CertificateFacts;
import dev.fleetwarden.domain.certificate.CertificateOrder;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/** Keys, requests and certificates. */
public interface Pki {
  /** With a key that has never been used. */
  KeyedRequest request(CertificateOrder order);

  /** The chain is not empty, and its leaf comes first. */
  CertificateFacts describe(List<X509Certificate> chain);

  /** Empty if the text holds no certificate, or a damaged one. */
  Optional<CertificateFacts> describe(String pem);

  /** Empty if the request is malformed or ambiguous, or its signature is wrong. */
  Optional<AgentRequest.Content> inspect(String request);
}
