package dev.fleetwarden.application.certificate;

import dev.fleetwarden.domain.certificate.CertificateSubject;
import dev.fleetwarden.domain.certificate.StoredCredential;
import java.util.Optional;

/** The Secret of one lease, and the servers that it leads to. */
public interface CredentialStore {
  Reading read();

  /** The Secret at one version. A call that fails throws {@link CallFailed}. */
  interface Reading {
    StoredCredential credential();

    /** The lease's issuer or, with none, the server of this credential. The caller closes it. */
    CertificateIssuer issuer();

    /** Why the server that the credential is for does not accept this one, if it does not. */
    Optional<String> objectionTo(PemCredential credential, CertificateSubject subject);

    /** Changes the credential alone. Fails as stale if the Secret has changed since it was read. */
    void replace(PemCredential credential);
  }
}
