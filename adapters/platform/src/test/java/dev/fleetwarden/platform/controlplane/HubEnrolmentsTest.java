package dev.fleetwarden.platform.controlplane;

import static dev.fleetwarden.application.Await.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Crds;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.MemberClusterSpec;
import dev.fleetwarden.application.controlplane.Enrolments;
import dev.fleetwarden.application.controlplane.EnrolmentsContract;
import dev.fleetwarden.domain.controlplane.Enrolment.Kept;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class HubEnrolmentsTest extends EnrolmentsContract {
  private static TestCluster hub;

  private final String fleet = hub.newNamespace("enrolments");
  @AutoClose private final Relay relay = Relay.to(hub);
  @AutoClose private final KubeConnection direct = connect(hub.kubeconfig());
  @AutoClose private final KubeConnection relayed = connect(relay.kubeconfig());
  @AutoClose private final WatchCaches caches = new WatchCaches(direct, List.of(fleet));
  @AutoClose private final WatchCaches away = new WatchCaches(relayed, List.of(fleet));

  @BeforeAll
  static void installTheKind() {
    hub = TestClusters.hub();
    hub.apply(Crds.of(MemberCluster.class).toString());
    hub.awaitCrds();
  }

  @Override
  protected String fleet() {
    return fleet;
  }

  @Override
  protected Enrolments enrolments() {
    return new HubEnrolments(caches);
  }

  @Override
  protected Enrolments lagging() {
    try (var frozen = new WatchCaches(direct, List.of(fleet))) {
      soon().until(frozen.of(MemberCluster.class)::isSynced);
      soon().until(frozen.secrets(new FleetName(fleet))::isSynced);
      return new HubEnrolments(frozen);
    }
  }

  @Override
  protected Enrolments disconnected() {
    relay.refuse();
    return new HubEnrolments(away);
  }

  @Override
  protected Optional<Labels> labelsOf(MemberId member) {
    return direct
        .client()
        .get(MemberCluster.class, fleet, member.name().value())
        .map(Api::labelsOf);
  }

  @Override
  protected void label(MemberId member, String key, String value) {
    patch(Map.of("metadata", Map.of("labels", Map.of(key, value))));
  }

  @Test
  void aMemberKeepsItsSpecAndIsWrittenOnlyOnAChange() {
    enrolments().enrol(ours());
    var edited = patch(Map.of("spec", Map.of("gateway", true)));
    enrolments().enrol(ours());
    assertThat(member().getMetadata().getResourceVersion())
        .isEqualTo(edited.getMetadata().getResourceVersion());

    label(ours().member(), "env", "wrong");
    enrolments().enrol(ours());
    assertThat(member().getMetadata().getLabels()).containsEntry("env", "prod");
    assertThat(member().getSpec().gateway()).isTrue();
  }

  @Test
  void whatAPersonMadeUnderOurNamesIsAConflictAndStays() {
    var secret =
        new SecretBuilder().withNewMetadata().withNamespace(fleet).withName("prod-kubeconfig");
    var theirs =
        direct.client().save(secret.endMetadata().addToStringData("value", "mine").build());
    var member = new MemberCluster();
    member.getMetadata().setNamespace(fleet);
    member.getMetadata().setName("prod");
    member.setSpec(MemberClusterSpec.forSecret("elsewhere"));
    direct.client().save(member);

    assertThat(failureOf(() -> enrolments().write(ours(), Kept.KUBECONFIG, FIRST)).message())
        .isEqualTo("Secret prod-kubeconfig exists, and is not this control plane's");
    assertThat(failureOf(() -> enrolments().enrol(ours())).message())
        .startsWith("MemberCluster prod exists");
    enrolments().withdraw(ours());

    assertThat(direct.client().get(Secret.class, fleet, "prod-kubeconfig")).contains(theirs);
    assertThat(member().getSpec()).isEqualTo(member.getSpec());
  }

  private MemberCluster member() {
    return direct.client().get(MemberCluster.class, fleet, "prod").orElseThrow();
  }

  private MemberCluster patch(Map<String, ?> patch) {
    var patched =
        direct
            .client()
            .resource(member())
            .patch(PatchContext.of(PatchType.JSON_MERGE), Json.tree(patch).toString());
    caches.of(MemberCluster.class).wrote(patched);
    return patched;
  }

  private static KubeConnection connect(String kubeconfig) {
    return KubeConnection.open(Kubeconfigs.untrusted(kubeconfig.getBytes(UTF_8), null));
  }
}
