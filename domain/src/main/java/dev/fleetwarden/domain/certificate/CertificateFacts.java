package dev.fleetwarden.domain.certificate;

import java.time.Duration;

/**
 * What is public about a certificate and its chain.
 *
 * @param distinguishedName the whole subject, as RFC 2253 writes it
 * @param validity of the chain
 * @param lifetime of the certificate alone
 */
public record CertificateFacts(
    String serialNumber,
    KeyId key,
    CertificateSubject subject,
    String distinguishedName,
    Validity validity,
    Duration lifetime) {}
