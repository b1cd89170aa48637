package dev.fleetwarden.web.metrics;

import dev.fleetwarden.application.certificate.RotationListener;
import dev.fleetwarden.domain.certificate.LeaseReason;
import dev.fleetwarden.domain.certificate.LeaseReport;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The metrics of certificate leases, in the operator and in the agent. */
public final class RotationMetrics implements RotationListener {
  private final Metrics metrics;
  private final String controller;
  private final Map<LeaseName, LeaseReport> reports = new ConcurrentHashMap<>();

  private RotationMetrics(Metrics metrics, String controller) {
    this.metrics = metrics;
    this.controller = controller;
  }

  public static RotationMetrics attach(Metrics metrics, String controller) {
    var attached = new RotationMetrics(metrics, controller);
    metrics.add(attached::read);
    return attached;
  }

  /** A certificate that cannot be read just now still expires, so its last reading stands. */
  @Override
  public void reported(LeaseName lease, LeaseReport report) {
    if (!report.readiness().hasReason(LeaseReason.UNREACHABLE)) {
      reports.put(lease, report);
    }
  }

  @Override
  public void rotated(LeaseName lease) {
    metrics.count(Metric.CERTIFICATE_ROTATIONS_TOTAL, controller, lease.namespace());
  }

  @Override
  public void failed(LeaseName lease, String reason) {
    metrics.count(Metric.CERTIFICATE_FAILURES_TOTAL, controller, lease.namespace(), reason);
  }

  @Override
  public void removed(LeaseName lease) {
    reports.remove(lease);
  }

  private Stream<Reading> read() {
    return reports.entrySet().stream()
        .flatMap(
            entry -> {
              var expiry =
                  entry
                      .getValue()
                      .certificate()
                      .map(certificate -> certificate.validity().notAfter());
              return Stream.concat(
                  reading(Metric.CREDENTIAL_EXPIRY_TIMESTAMP_SECONDS, expiry, entry.getKey()),
                  reading(
                      Metric.CREDENTIAL_RENEWAL_TIMESTAMP_SECONDS,
                      entry.getValue().renewalTime(),
                      entry.getKey()));
            });
  }

  private static Stream<Reading> reading(Metric metric, Optional<Instant> moment, LeaseName lease) {
    return moment.stream()
        .map(it -> metric.reads((double) it.getEpochSecond(), lease.namespace(), lease.name()));
  }
}
