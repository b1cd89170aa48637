package dev.fleetwarden.kubeclient.control;

import static dev.fleetwarden.kubeclient.transport.KubeFixtures.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.Lister;
import dev.fleetwarden.kubeclient.watch.WatchCache;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Watch caches and events, on a custom kind. */
class HubObjectsTest {
  private static final ApiResource WIDGETS = ApiResource.of(Widget.class);

  // Not static: another class uses this one earlier, and the hub may be stopped in between.
  private final TestCluster cluster = TestClusters.hub();
  private final String namespace = cluster.newNamespace("widgets");
  private final KubeConnection hub = open(cluster.kubeconfig());
  private final Relay relay = Relay.to(cluster);
  private final WatchCaches caches = new WatchCaches(open(relay.kubeconfig()), List.of(namespace));
  private final List<String> heard = new CopyOnWriteArrayList<>();

  record Size(int size) {}

  @Group("kubeclient.test")
  @Version("v1")
  public static final class Widget extends CustomResource<Size, Map<String, String>>
      implements Namespaced {}

  @BeforeAll
  static void defineTheKind() {
    var cluster = TestClusters.hub();
    cluster.apply(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.kubeclient.test}
        spec:
          group: kubeclient.test
          scope: Namespaced
          names: {kind: Widget, plural: widgets}
          versions:
          - name: v1
            served: true
            storage: true
            subresources: {status: {}}
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
        """);
    await()
        .until(
            () -> cluster.kubectl("get", "--raw", "/apis/kubeclient.test/v1/widgets").succeeded());
  }

  @AfterEach
  void close() {
    caches.close();
    caches.connection().close();
    relay.close();
    hub.close();
  }

  @Test
  void aLateListenerHearsWhatIsThereWithinTheScope() {
    put(namespace, "a", 1);
    put(cluster.newNamespace("elsewhere"), "b", 2);

    var cache = listening();
    cache.onSynced(() -> heard.add("synced"));

    await().untilAsserted(() -> assertThat(heard).containsExactly("- > 1", "synced"));
    assertThat(caches.of(Widget.class)).isSameAs(cache);
    assertThat(cache.list(namespace))
        .singleElement()
        .satisfies(widget -> assertThat(widget.getMetadata().getManagedFields()).isEmpty());
  }

  @Test
  void anUnreadableObjectNeitherLooksDeletedNorStopsTheRest() {
    put(namespace, "a", 1);
    var cache = listening();

    put(namespace, "a", "large");
    put(namespace, "b", 2);

    await().untilAsserted(() -> assertThat(heard).containsExactly("- > 1", "- > 2"));
    assertThat(cache.get(namespace, "a")).isPresent();
  }

  @Test
  void anOutageKeepsTheCopyAndItsEndBringsOnlyTheDifference() {
    put(namespace, "a", 1);
    put(namespace, "b", 2);
    var cache = listening();
    relay.refuse();
    await().until(() -> cache.fault().isPresent());

    hub.send(ApiRequest.delete(WIDGETS.object(namespace, "a")));
    assertThat(cache.list()).hasSize(2);
    relay.heal();

    await().untilAsserted(() -> assertThat(heard).containsExactly("- > 1", "- > 2", "1 > -"));
  }

  @Test
  void ourOwnWriteIsReadAtOnceAndNeverBringsADeletedObjectBack() {
    var cache = listening();
    relay.silence();
    var first = Json.convert(put(namespace, "a", 1), Widget.class);
    cache.wrote(Json.convert(put(namespace, "a", 2), Widget.class));
    assertThat(heard).containsExactly("- > 2");

    hub.send(ApiRequest.delete(WIDGETS.object(namespace, "a")));
    relay.heal();
    await().untilAsserted(() -> assertThat(heard).containsExactly("- > 2", "2 > -"));
    cache.wrote(first);
    assertThat(cache.list()).isEmpty();
  }

  @Test
  void repeatsOfAnEventAreFolded() {
    var widget = Json.convert(put(namespace, "a", 1), Widget.class);
    try (var events = new Events(hub)) {
      IntStream.range(0, 3).forEach(_ -> events.warning(widget, "Broken", "again"));

      await()
          .atMost(Duration.ofSeconds(40))
          .untilAsserted(
              () ->
                  assertThat(Lister.of(hub, Event.class, namespace))
                      .extracting(event -> event.getReason() + " x" + event.getCount())
                      .containsExactly("Broken x3"));
    }
  }

  private WatchCache<Widget> listening() {
    var cache = caches.of(Widget.class);
    assertThat(cache.awaitSynced(Duration.ofSeconds(30))).isTrue();
    cache.onChange((before, after) -> heard.add(size(before) + " > " + size(after)));
    return cache;
  }

  private static Object size(Widget widget) {
    return widget == null ? "-" : widget.getSpec().size();
  }

  private JsonNode put(String in, String name, Object size) {
    var widget = Json.object().put("apiVersion", WIDGETS.apiVersion()).put("kind", "Widget");
    widget.putObject("metadata").put("name", name);
    widget.putObject("spec").putPOJO("size", size);
    return hub.send(ApiRequest.apply(WIDGETS.object(in, name), widget));
  }
}
