package dev.fleetwarden.kubeclient.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenRequest;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypedClientTest {
  private static final TestCluster CLUSTER = TestClusters.hub();

  private final String namespace = CLUSTER.newNamespace("typed");
  private final KubeConnection connection = KubeFixtures.open(CLUSTER.kubeconfig());
  private final TypedClient client = connection.client();

  @AfterEach
  void close() {
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a?dryRun=All", "a#b", "a b+c", "system:zoë:"})
  void aNameStaysAName(String name) {
    var role =
        new RoleBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withName(name)
            .endMetadata()
            .build();

    var applied = client.apply(role);

    assertThat(applied.getMetadata().getName()).isEqualTo(name);
    assertThat(client.get(Role.class, namespace, name)).contains(applied);
    assertThat(client.delete(applied)).isTrue();
    assertThat(client.get(Role.class, namespace, name)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "a/../b"})
  void aNameThatWouldAddressAnotherObjectIsRefused(String name) {
    assertThatThrownBy(() -> client.get(Role.class, namespace, name))
        .hasMessageContaining("is not a valid name");
  }

  @Test
  void aKindThatIsNotServedIsNoAbsence() {
    var unserved =
        client.resources(
            new ApiResource("none.test", "v1", "things", false), GenericKubernetesResource.class);

    assertThatThrownBy(() -> unserved.withName("a").get())
        .isInstanceOfSatisfying(
            KubernetesClientException.class, e -> assertThat(e.getCode()).isEqualTo(404));
    assertThat(client.apiResources("none.test/v1")).isEmpty();
    assertThat(client.apiResources("v1").orElseThrow().getResources()).isNotEmpty();
  }

  @Test
  void aSuccessorOfTheSameNameIsNotDeleted() {
    var first = client.resource(settings()).create();
    client.delete(first);
    var second = client.resource(settings()).create();

    assertThatThrownBy(() -> client.delete(first))
        .isInstanceOfSatisfying(
            KubernetesClientException.class, e -> assertThat(e.getCode()).isEqualTo(409));
    assertThat(
            client
                .resources(ConfigMap.class)
                .inNamespace(namespace)
                .withLabel("typed")
                .list()
                .getItems())
        .containsExactly(second);
  }

  @Test
  void aNullInAMergePatchRemovesItsField() {
    record Patch(Map<String, ?> data) {}
    var stored = client.resource(settings()).create();

    var patched =
        TypedClient.mergePatch(
            client.resource(stored), new Patch(Collections.singletonMap("a", null)));

    assertThat(patched.getData()).containsOnlyKeys("b");
  }

  @Test
  void aSubresourceAnswersWithItsOwnKind() {
    var account =
        client
            .resource(
                new ServiceAccountBuilder()
                    .withNewMetadata()
                    .withNamespace(namespace)
                    .withName("a")
                    .endMetadata()
                    .build())
            .create();

    var answer =
        client.create(
            ServiceAccount.class,
            ObjectName.of(account),
            "token",
            new TokenRequest(),
            TokenRequest.class);

    assertThat(answer.getStatus().getToken()).isNotEmpty();
  }

  @Test
  void aReplicaThatDoesNotLeadWritesNothing() {
    try (var fenced = KubeConnection.open(connection.access(), () -> false)) {
      assertThatThrownBy(() -> fenced.client().resource(settings()).create())
          .hasMessageContaining("not the leader");
      assertThat(fenced.client().get(ConfigMap.class, namespace, "settings")).isEmpty();
    }
  }

  private ConfigMap settings() {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withNamespace(namespace)
        .withName("settings")
        .addToLabels("typed", "yes")
        .endMetadata()
        .withData(Map.of("a", "1", "b", "2"))
        .build();
  }
}
