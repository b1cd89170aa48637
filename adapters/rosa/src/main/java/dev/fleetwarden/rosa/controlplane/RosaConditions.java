package dev.fleetwarden.rosa.controlplane;

import dev.fleetwarden.domain.controlplane.Upgrade;
import dev.fleetwarden.domain.status.Readiness;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.control.Events;
import dev.fleetwarden.rosa.api.CapiCondition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conditions that one pass has settled. Those that it did not get to stay as they were. */
final class RosaConditions {
  static final String READY = "ROSAControlPlaneReady";
  static final String VALID = "ROSAControlPlaneValid";
  static final String UPGRADING = "ROSAControlPlaneUpgrading";
  static final String EXTERNAL_AUTH = "ExternalAuthConfigured";
  static final String ROLE_CONFIG = "ROSARoleConfigReady";
  static final String USAGE_ALLOWED = "PrincipalUsageAllowed";
  static final String CREDENTIAL_RETRIEVED = "PrincipalCredentialRetrieved";
  static final String PAUSED = "Paused";
  static final String AVAILABLE = "Available";

  private static final String RECONCILING = "Reconciling";
  private static final String STALLED = "Stalled";
  // Cluster API's CRD refuses a longer one, and with it the whole status.
  private static final int LONGEST_MESSAGE = 10_240;

  private final SortedMap<String, CapiCondition> conditions = new TreeMap<>();
  private final Map<String, CapiCondition> before = new HashMap<>();
  private final String now;

  enum Severity {
    ERROR,
    WARNING,
    INFO
  }

  RosaConditions(@Nullable List<CapiCondition> stored, Instant now) {
    Stream.ofNullable(stored).flatMap(List::stream).forEach(each -> before.put(each.type(), each));
    conditions.putAll(before);
    this.now = now.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  void holds(String type) {
    set(type, true, "", "");
  }

  void fails(String type, String reason, Severity severity, String message) {
    put(type, false, reason, Words.pascalCase(severity), message);
  }

  void paused(boolean paused) {
    set(PAUSED, paused, paused ? "Paused" : "NotPaused", "");
  }

  void invalid(String message) {
    fails(VALID, "InvalidConfiguration", Severity.ERROR, message);
  }

  void set(String type, boolean holds, String reason, String message) {
    put(type, holds, reason, null, message);
  }

  /** {@code judged}: nothing kept the pass from asking whether an upgrade is due. */
  void upgrade(String type, Upgrade upgrade, boolean judged) {
    switch (upgrade) {
      case Upgrade.UnderWay(var version, var state) ->
          set(type, true, state, "Upgrading to version " + version);
      case Upgrade.Refused(var cause) -> fails(type, "failed", Severity.ERROR, cause.message());
      case Upgrade.Gated(var why) -> fails(type, "WaitingForAcknowledge", Severity.INFO, why);
      case Upgrade.Deferred(var why) -> fails(type, "deferred", Severity.INFO, why);
      case Upgrade.None _, Upgrade.Open _ -> {
        if (judged) {
          set(type, false, "upgraded", "");
        }
      }
    }
  }

  boolean isTrue(String type) {
    return Optional.ofNullable(conditions.get(type)).filter(CapiCondition::holds).isPresent();
  }

  void drop(String type) {
    conditions.remove(type);
  }

  /** The conditions that all of our kinds have. */
  void summarize(Readiness readiness) {
    set("Ready", readiness.isReady(), readiness.reason(), readiness.message());
    drop(RECONCILING);
    drop(STALLED);
    switch (readiness.state()) {
      case RECONCILING -> set(RECONCILING, true, readiness.reason(), readiness.message());
      case STALLED -> set(STALLED, true, readiness.reason(), readiness.message());
      case READY, IDLE -> {}
    }
  }

  /** An event for each change of reason. */
  static void announce(Events events, HasMetadata object, Readiness before, Readiness after) {
    if (after.reason().equals(before.reason())) {
      return;
    }
    if (after.state() == Readiness.State.STALLED) {
      events.warning(object, after.reason(), after.message());
    } else {
      events.normal(object, after.reason(), after.message());
    }
  }

  List<CapiCondition> all() {
    return List.copyOf(conditions.values());
  }

  private void put(
      String type, boolean holds, String reason, @Nullable String severity, String message) {
    var since =
        Optional.ofNullable(before.get(type))
            .filter(old -> old.holds() == holds)
            .map(CapiCondition::lastTransitionTime);
    conditions.put(
        type,
        new CapiCondition(
            type,
            holds ? "True" : "False",
            reason.isEmpty() ? null : reason,
            severity,
            message.isEmpty()
                ? null
                : message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)),
            since.orElse(now)));
  }
}
