package dev.fleetwarden.rosa.controlplane;

import dev.fleetwarden.domain.controlplane.Action;
import dev.fleetwarden.domain.controlplane.Decision.Stage;
import dev.fleetwarden.domain.controlplane.HostedCluster;
import dev.fleetwarden.domain.controlplane.HostedCluster.Phase;
import dev.fleetwarden.domain.controlplane.Progress;
import dev.fleetwarden.domain.controlplane.Release;
import dev.fleetwarden.domain.controlplane.rosa.ClusterAuthentication;
import dev.fleetwarden.domain.controlplane.rosa.ClusterPart;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.status.Readiness;
import dev.fleetwarden.rosa.api.ROSAControlPlane;
import dev.fleetwarden.rosa.api.RosaStatus;
import dev.fleetwarden.rosa.controlplane.RosaConditions.Severity;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a pass's progress in the words of Cluster API's AWS provider. */
record RosaReport(Progress progress, Readiness summary, RosaConditions conditions) {
  private static final String FAILED = "ReconciliationFailed";

  private enum Reason {
    EXTERNAL_AUTH_FAILED
  }

  /** The status of an object that was not worked on. */
  static RosaStatus idle(
      RosaStatus before, long generation, RosaConditions conditions, Readiness why) {
    conditions.summarize(why);
    return new RosaStatus(
        generation,
        before.id(),
        Boolean.TRUE.equals(before.ready()),
        before.initialized(),
        before.initialization(),
        true,
        before.version(),
        before.availableUpgrades(),
        before.availableChannels(),
        before.consoleURL(),
        before.oidcEndpointURL(),
        before.failureMessage(),
        conditions.all());
  }

  /** Whether the issuer that the spec names is now known to be OCM's. */
  boolean hasSentSignIn() {
    var update = ClusterPart.EXTERNAL_AUTH.update();
    return progress.decision().actions().contains(update)
        && !progress.failures().containsKey(update);
  }

  RosaStatus status(RosaStatus before, long generation, ClusterAuthentication signIn) {
    reportCluster();
    reportCredentials();
    reportUpgrade();
    reportSignIn(signIn);
    var readiness = summary;
    if (readiness.isReady() && signIn instanceof ClusterAuthentication.Unresolved(var why)) {
      readiness = Readiness.stalled(Reason.EXTERNAL_AUTH_FAILED, why);
    }
    boolean vanished = progress.stage() == Stage.VANISHED;
    if (progress.cluster().isEmpty() && !vanished) {
      // Not being able to look says nothing about the cluster.
      return idle(before, generation, conditions, readiness);
    }
    conditions.summarize(readiness);
    // Without it Cluster API goes by "initialized", which never drops.
    conditions.set(
        RosaConditions.AVAILABLE,
        isServing(),
        isServing() ? "Available" : "NotAvailable",
        isServing() ? "" : readiness.message());
    var cluster = progress.cluster();
    var details = cluster.map(HostedCluster::details).orElse(HostedCluster.Details.ofServer(""));
    boolean initialized =
        Boolean.TRUE.equals(before.initialized()) || progress.credential().isPresent();
    return new RosaStatus(
        generation,
        cluster.map(HostedCluster::id).orElse(before.id()),
        isServing(),
        initialized ? true : null,
        initialized ? new RosaStatus.Initialization(true) : null,
        true,
        cluster.flatMap(HostedCluster::version).map(Release::toString).orElse(null),
        unlessEmpty(details.upgrades()),
        unlessEmpty(details.channels()),
        unlessEmpty(details.console()),
        unlessEmpty(details.issuer()),
        vanished
            ? readiness.message()
            : cluster
                .filter(found -> found.phase() == Phase.FAILED)
                .map(found -> found.state().message())
                .orElse(null),
        conditions.all());
  }

  private boolean isServing() {
    return progress.stage() != Stage.DELETING
        && progress
            .cluster()
            .filter(found -> found.phase() == Phase.RUNNING || found.phase() == Phase.CHANGING)
            .isPresent();
  }

  private void reportCluster() {
    var fault = progress.decision().fault();
    var refusal =
        progress
            .failureOf(Action.Create.class)
            .or(
                () ->
                    Stream.of(ClusterPart.values())
                        .filter(part -> part != ClusterPart.EXTERNAL_AUTH)
                        .flatMap(part -> Stream.ofNullable(progress.failures().get(part.update())))
                        .findFirst())
            .or(() -> fault.filter(_ -> progress.stage() == Stage.RUNNING))
            .filter(
                failure ->
                    failure instanceof Failure.Terminal
                        && failure.reason() == Failure.Reason.REJECTED);
    refusal.ifPresent(failure -> conditions.invalid(failure.message()));

    var state = progress.cluster().map(HostedCluster::state);
    if (progress.stage() == Stage.DELETING) {
      progress
          .failureOf(Action.Delete.class)
          .or(() -> fault)
          .ifPresentOrElse(
              _ ->
                  conditions.fails(
                      RosaConditions.READY, "DeletionFailed", Severity.ERROR, summary.message()),
              () ->
                  conditions.fails(
                      RosaConditions.READY,
                      state.map(HostedCluster.State::word).orElse("uninstalling"),
                      Severity.INFO,
                      "deleting"));
    } else if (isServing()) {
      conditions.holds(RosaConditions.READY);
    } else if (state.isEmpty()) {
      conditions.fails(
          RosaConditions.READY, FAILED, Severity.ERROR, progress.readiness().message());
    } else if (state.get().phase() == Phase.FAILED) {
      conditions.fails(
          RosaConditions.READY, state.get().word(), Severity.ERROR, state.get().code());
    } else {
      conditions.fails(
          RosaConditions.READY, state.get().word(), Severity.INFO, state.get().message());
    }
  }

  private void reportCredentials() {
    var type = ROSAControlPlane.CREDENTIALS_ACCEPTED;
    var fault = progress.decision().fault().orElse(null);
    boolean ocmAnswered =
        fault == null
            || progress.cluster().isPresent()
            || progress.stage() == Stage.VANISHED
            || progress.stage() == Stage.CONFLICT;
    if (fault != null && fault.reason() == Failure.Reason.FORBIDDEN) {
      conditions.fails(type, "Refused", Severity.ERROR, fault.message());
    } else if (ocmAnswered && conditions.isTrue(RosaConditions.CREDENTIAL_RETRIEVED)) {
      conditions.holds(type);
    } else {
      conditions.drop(type);
    }
  }

  private void reportUpgrade() {
    if (progress.stage() != Stage.RUNNING) {
      return;
    }
    conditions.upgrade(
        RosaConditions.UPGRADING, progress.upgrade(), progress.decision().fault().isEmpty());
  }

  private void reportSignIn(ClusterAuthentication signIn) {
    var failure = progress.failures().get(ClusterPart.EXTERNAL_AUTH.update());
    if (signIn instanceof ClusterAuthentication.Unresolved(var why)) {
      conditions.fails(RosaConditions.EXTERNAL_AUTH, FAILED, Severity.ERROR, why);
    } else if (failure != null) {
      conditions.fails(RosaConditions.EXTERNAL_AUTH, FAILED, Severity.ERROR, failure.message());
    } else if (signIn instanceof ClusterAuthentication.External(_, var isApplied)
        && isServing()
        && (isApplied || hasSentSignIn())) {
      conditions.holds(RosaConditions.EXTERNAL_AUTH);
    }
  }

  private static @Nullable String unlessEmpty(String text) {
    return text.isEmpty() ? null : text;
  }

  static @Nullable List<String> unlessEmpty(List<String> items) {
    return items.isEmpty() ? null : items;
  }
}
