package dev.fleetwarden.application.certificate;

import dev.fleetwarden.domain.certificate.CertificateFacts;
import dev.fleetwarden.domain.certificate.LeaseReport;

/** Where a lease tells how it stands. */
public interface LeaseJournal {
  /** May be told the same again. Throws {@link CallFailed} if it could not be recorded. */
  void record(LeaseReport report);

  /**
   * A new certificate is stored. After a crash or a {@link CallFailed} this is told again, until
   * once it has returned.
   */
  void rotated(CertificateFacts certificate, LeaseReport report);
}
