package dev.fleetwarden.hub.request;

import static dev.fleetwarden.application.Await.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.request.AccessRequestResource;
import dev.fleetwarden.api.request.AccessRequestSpec;
import dev.fleetwarden.application.request.RequestDirectory;
import dev.fleetwarden.application.request.RequestStore;
import dev.fleetwarden.application.request.RequestStoreContract;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestStep.Action;
import dev.fleetwarden.hub.access.RelayedHub;
import dev.fleetwarden.hub.runtime.HubKinds;
import dev.fleetwarden.hub.runtime.SystemNamespace;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.MergePatch;
import dev.fleetwarden.kubeclient.transport.TypedClient;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.testkit.Command;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HubRequestsTest extends RequestStoreContract {
  @AutoClose private final RelayedHub hub = new RelayedHub();
  @AutoClose private final WatchCaches caches = new WatchCaches(hub.connection, List.of());
  private final SystemNamespace system = new SystemNamespace(hub.cluster.newNamespace("system"));
  private HubRequests requests;

  @BeforeEach
  void start() {
    new HubKinds(hub.connection).install(List.of(AccessRequestResource.class));
    requests = new HubRequests(caches, system, InstantSource.system());
    soon().until(requests::isReady);
  }

  @Override
  protected RequestStore store() {
    return requests;
  }

  @Override
  protected RequestDirectory directory() {
    return requests;
  }

  @Override
  protected FleetName newFleet() {
    return new FleetName(hub.cluster.newNamespace("fleet"));
  }

  @Override
  protected void setDown(boolean down) {
    hub.setDown(down);
  }

  @Override
  protected void restore(AccessRequest request, boolean withStatus) {
    var copy = resource(request).get();
    var status = copy.getStatus();
    hub.connection.client().delete(copy);
    copy.getMetadata().setResourceVersion(null);
    var back = hub.connection.client().resource(copy).create();
    if (withStatus) {
      back.setStatus(status);
      hub.connection.client().resource(back).updateStatus();
    }
  }

  @Test
  void theHubRefusesAChangeOfTheSpec() {
    record Role(String clusterRole) {}
    var active = add(request(Action.REQUESTED, Action.APPROVED, Action.ACTIVATED)).request();

    assertThatThrownBy(
            () -> TypedClient.mergePatch(resource(active), MergePatch.ofSpec(new Role("admin"))))
        .hasMessageContaining("cannot be changed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'state': 'Active'}",
        "{'expiresAt': '2099-01-01T00:00:00Z'}",
        "{'signature': ''}",
        "{'history': [{'action': 'Activated', 'time': '2027-01-01T09:00:00Z'}]}",
        "{'history': [{'action': 'Blessed', 'time': 'noon'}]}",
        "{'history': [{'action': 'Activated', 'time': '+999999999-12-31T23:59:59Z'}]}"
      })
  void aStatusThatIsEditedByHandIsNotGenuine(String edit) {
    var pending = add(request(Action.REQUESTED)).request();

    patchStatus(pending, edit.replace('\'', '"')).orThrow();

    var edited = requests.read(pending.id()).orElseThrow().request();
    assertThat(edited.genuine()).isFalse();
    // Far enough from the end of time that no sum can overflow, and break another's listing.
    assertThat(edited.dueAt()).isBefore(Instant.parse("9999-01-01T00:00:00Z"));
  }

  @Test
  void theSignatureCoversTheSpec() {
    var stored = resource(add(request(Action.REQUESTED)).request()).get();
    var key = new RequestSigner(caches, system.name()).key();
    assertThat(RequestSigner.verifies(key, stored)).isTrue();

    var wider = ((ObjectNode) Json.tree(stored.getSpec())).put("clusterRole", "cluster-admin");
    stored.setSpec(Json.convert(wider, AccessRequestSpec.class));

    assertThat(RequestSigner.verifies(key, stored)).isFalse();
  }

  @Test
  void anEarlierStatusCannotBePutBack() {
    var active = add(request(Action.REQUESTED, Action.APPROVED, Action.ACTIVATED));
    var request = active.request();
    var earlier = (ObjectNode) Json.tree(resource(request).get().getStatus());
    assertThat(requests.update(active.with(then(active, Action.REVOKED)))).isPresent();

    for (var edit : List.of(earlier.toString(), "null", "{\"state\": null}")) {
      assertThat(patchStatus(request, edit).err()).as(edit).contains("earlier state");
    }
    patchStatus(request, earlier.put("state", "Revoked").toString()).orThrow();
    assertThat(requests.read(request.id()).orElseThrow().request().genuine()).isFalse();
  }

  @Test
  void replicasShareTheKeyAndItsLossMakesHistoryOfAll() {
    var pending = add(request(Action.REQUESTED));
    var id = pending.request().id();
    try (var others = new WatchCaches(hub.connection, List.of())) {
      var replica = new HubRequests(others, system, InstantSource.system());
      assertThat(replica.read(id)).hasValue(pending);

      hub.cluster.kubectl("delete", "secret", RequestSigner.SECRET, "-n", system.name()).orThrow();

      for (var each : List.of(requests, replica)) {
        soon().until(() -> !each.find(id).orElseThrow().request().genuine());
      }
    }
  }

  private Resource<AccessRequestResource> resource(AccessRequest request) {
    return hub.connection
        .client()
        .resources(AccessRequestResource.class)
        .inNamespace(request.id().fleet().value())
        .withName(request.id().name());
  }

  private Command.Result patchStatus(AccessRequest request, String status) {
    return hub.cluster.kubectl(
        "patch",
        "accessrequest",
        request.id().name(),
        "--namespace=" + request.id().fleet(),
        "--subresource=status",
        "--type=merge",
        "--patch={\"status\": " + status + "}");
  }
}
