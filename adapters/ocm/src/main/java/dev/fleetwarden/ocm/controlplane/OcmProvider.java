package dev.fleetwarden.ocm.controlplane;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.application.controlplane.ActionFailed;
import dev.fleetwarden.application.controlplane.AdminAccess;
import dev.fleetwarden.application.controlplane.ControlPlaneProvider;
import dev.fleetwarden.application.controlplane.rosa.OcmCredentials;
import dev.fleetwarden.application.controlplane.rosa.RosaRequest;
import dev.fleetwarden.domain.controlplane.Action;
import dev.fleetwarden.domain.controlplane.ControlPlane;
import dev.fleetwarden.domain.controlplane.HostedCluster;
import dev.fleetwarden.domain.controlplane.HostedCluster.Details;
import dev.fleetwarden.domain.controlplane.HostedCluster.Drift;
import dev.fleetwarden.domain.controlplane.HostedCluster.Phase;
import dev.fleetwarden.domain.controlplane.HostedCluster.State;
import dev.fleetwarden.domain.controlplane.Observation;
import dev.fleetwarden.domain.controlplane.Release;
import dev.fleetwarden.domain.controlplane.Upgrade;
import dev.fleetwarden.domain.controlplane.rosa.SignIn;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.Words;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Hosts clusters on Red Hat OpenShift Service on AWS. */
public final class OcmProvider implements ControlPlaneProvider<RosaRequest>, AutoCloseable {
  private static final int MOST_SESSIONS = 1024;

  private final OcmTiming timing;
  private final InstantSource clock;
  private final Wire wire;
  private final AdminUsers admins;
  private final BreakGlass breakGlass;
  private final LinkedHashMap<OcmCredentials, OcmSession> sessions = new LinkedHashMap<>();

  public OcmProvider(OcmTiming timing, InstantSource clock) {
    this.timing = timing;
    this.clock = clock;
    this.wire = new Wire(timing.timeout());
    this.admins = new AdminUsers(wire, clock);
    this.breakGlass = new BreakGlass(clock);
  }

  @Override
  public Observation observe(ControlPlane plane, RosaRequest request) {
    if (request.access() instanceof RosaRequest.Missing(var message)) {
      return new Observation.NoCredentials(message);
    }
    try {
      return ClusterSearch.find(session(request), plane, request)
          .<Observation>map(json -> new Observation.Present(describe(plane, request, json)))
          .orElse(new Observation.Absent());
    } catch (ActionFailed e) {
      // Whatever OCM said, no edit of the spec would cure a failed search.
      return new Observation.Unknown(
          new Failure.Retriable(e.failure().reason(), e.failure().message()));
    }
  }

  @Override
  public HostedCluster create(ControlPlane plane, RosaRequest request) {
    var ocm = session(request);
    var order = request.order().orElseThrow();
    Versions.requireHostable(ocm, order.blueprint());
    var created = ocm.post("/clusters?dryRun=false", ClusterJson.of(plane.id(), request, order));
    return describe(plane, request, created);
  }

  @Override
  public void change(
      ControlPlane plane, RosaRequest request, HostedCluster cluster, Action.Change change) {
    var ocm = session(request);
    var path = OcmSession.clusterPath(cluster.id());
    switch (change) {
      case Action.Adopt() -> adopt(plane, current(plane, request, cluster), ocm, path);
      case Action.Update(var part) ->
          changes(request, part, cluster.id(), () -> current(plane, request, cluster))
              .forEach(Runnable::run);
      case Action.StartUpgrade upgrade -> new Upgrades(ocm, cluster.id(), clock).start(upgrade);
      case Action.Delete(var force) -> ocm.delete(path + "?best_effort=" + force);
    }
  }

  @Override
  public Optional<AdminAccess> grantAccess(
      RosaRequest request, HostedCluster cluster, Optional<String> password) {
    var ocm = session(request);
    return request.signIn() instanceof SignIn.BuiltIn
        ? admins.signIn(ocm, request.clusterName(), cluster, password.orElseThrow())
        : breakGlass.obtain(ocm, cluster.id());
  }

  @Override
  public void close() {
    wire.close();
  }

  private synchronized OcmSession session(RosaRequest request) {
    if (!(request.access() instanceof RosaRequest.Granted(var credentials))) {
      throw ActionFailed.rejected("There are no OCM credentials");
    }
    var session = sessions.get(credentials);
    if (session == null) {
      session = new OcmSession(credentials, wire, timing, clock);
    }
    sessions.putLast(credentials, session);
    if (sessions.size() > MOST_SESSIONS) {
      sessions.pollFirstEntry();
    }
    return session;
  }

  private HostedCluster describe(ControlPlane plane, RosaRequest request, JsonNode json) {
    var id = Trees.text(json, "/id");
    if (id.isEmpty()) {
      throw ActionFailed.unreachable("OCM's answer names no cluster");
    }
    var ocm = session(request);
    var state = state(json);
    var stamp = ClusterSearch.stamp(json);
    var version = Release.parse(Trees.text(json, "/version/raw_id"));
    boolean inService =
        (state.phase() == Phase.RUNNING || state.phase() == Phase.CHANGING)
            && stamp.equals(Optional.of(plane.id().stamp()));
    var order = request.order().filter(_ -> inService);
    return new HostedCluster(
        id,
        stamp,
        state,
        version,
        order.map(wanted -> drift(plane, request, wanted, json)).orElse(Drift.NONE),
        order
            .flatMap(_ -> plane.version())
            .filter(
                wanted -> version.filter(v -> v.equals(wanted) || wanted.isOlderThan(v)).isEmpty())
            .map(new Upgrades(ocm, id, clock)::toward)
            .orElse(Upgrade.NONE),
        new Details(
            Trees.text(json, "/api/url"),
            Trees.text(json, "/console/url"),
            Trees.text(json, "/aws/sts/oidc_endpoint_url"),
            Trees.texts(json.at("/version/available_upgrades")),
            inService ? Versions.channels(ocm, Trees.text(json, "/version/id")) : List.of()));
  }

  private Drift drift(
      ControlPlane plane, RosaRequest request, RosaRequest.Order order, JsonNode json) {
    return new Drift(
        Stream.of(RosaRequest.LOG_FORWARDERS, RosaRequest.SETTINGS, RosaRequest.EXTERNAL_AUTH)
            .filter(part -> mayDiffer(request, part, json))
            .toList(),
        FixedFields.differing(ClusterJson.of(plane.id(), request, order), json));
  }

  private boolean mayDiffer(RosaRequest request, String part, JsonNode json) {
    try {
      return !changes(request, part, Trees.text(json, "/id"), () -> json).isEmpty();
    } catch (ActionFailed e) {
      // Its update looks again and reports the fault, and the other parts go on.
      return true;
    }
  }

  private List<Runnable> changes(
      RosaRequest request, String part, String id, Supplier<JsonNode> cluster) {
    var ocm = session(request);
    var blueprint = request.order().orElseThrow().blueprint();
    return switch (part) {
      case RosaRequest.LOG_FORWARDERS -> LogForwarders.changes(ocm, id, blueprint.logForwarders());
      case RosaRequest.EXTERNAL_AUTH -> ExternalAuths.changes(ocm, id, request.signIn());
      case RosaRequest.SETTINGS ->
          Settings.changes(blueprint, cluster.get()).stream()
              .<Runnable>map(patch -> () -> patchSettings(ocm, cluster.get(), patch))
              .toList();
      default -> throw new IllegalArgumentException("A ROSA cluster has no part " + part);
    };
  }

  private static void patchSettings(OcmSession ocm, JsonNode cluster, JsonNode patch) {
    var channel = Trees.text(patch, "/channel");
    var offered = Versions.channels(ocm, Trees.text(cluster, "/version/id"));
    if (!channel.isEmpty() && !offered.isEmpty() && !offered.contains(channel)) {
      throw ActionFailed.rejected(
          "spec.channel: " + channel + " is not one of " + Words.few(offered));
    }
    ocm.patch(OcmSession.clusterPath(Trees.text(cluster, "/id")), patch);
  }

  private JsonNode current(ControlPlane plane, RosaRequest request, HostedCluster cluster) {
    return ClusterSearch.find(session(request), plane, request)
        .filter(json -> Trees.text(json, "/id").equals(cluster.id()))
        .filter(json -> ClusterSearch.stamp(json).equals(cluster.stamp()))
        .orElseThrow(() -> ActionFailed.unreachable("The cluster changed hands or went away"));
  }

  /** The properties go whole, in case OCM replaces them rather than merges. */
  private static void adopt(ControlPlane plane, JsonNode cluster, OcmSession ocm, String path) {
    ocm.patch(
        path,
        Trees.of("Cluster")
            .setIf(cluster.path("properties").isObject(), "/properties", cluster.path("properties"))
            .set("/properties/" + ClusterJson.STAMP, plane.id().stamp())
            .build());
  }

  private static State state(JsonNode cluster) {
    var word = cluster.at("/status/state").asText(cluster.path("state").asText("pending"));
    var phase =
        switch (word) {
          case "ready" -> Phase.RUNNING;
          case "updating" -> Phase.CHANGING;
          case "error" -> Phase.FAILED;
          case "uninstalling" -> Phase.DELETING;
          default -> Phase.PENDING;
        };
    return new State(
        phase,
        word,
        Trees.text(cluster, "/status/provision_error_code"),
        Trees.text(
            cluster,
            phase == Phase.FAILED ? "/status/provision_error_message" : "/status/description"));
  }
}
