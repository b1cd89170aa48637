package dev.fleetwarden.kubeclient.control;

import static dev.fleetwarden.kubeclient.transport.KubeFixtures.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.kubeclient.control.HubObjectsTest.Widget;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.transport.TypedClient;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The one loop, on a real server. */
class ControllerTest {
  private static final TestCluster CLUSTER = TestClusters.hub();
  private static final String FINALIZER = "example.com/hold";

  private final String namespace = CLUSTER.newNamespace("loop");
  private final ObjectName name = new ObjectName(namespace, "a");
  private final List<String> heard = new CopyOnWriteArrayList<>();
  private final List<Long> statusWrites = new CopyOnWriteArrayList<>();
  private final KubeConnection direct = open(CLUSTER.kubeconfig());
  private final Relay relay = Relay.to(CLUSTER);
  private final WatchCaches caches = new WatchCaches(open(relay.kubeconfig()), List.of(namespace));
  private final Widgets controller = new Widgets();

  private volatile CompletableFuture<Void> prerequisite = CompletableFuture.completedFuture(null);
  private volatile Consumer<Reconciliation<Widget>> work = _ -> {};
  private volatile Map<String, String> status = Map.of();
  private volatile boolean clean;

  @BeforeAll
  static void defineTheKind() {
    HubObjectsTest.defineTheKind();
  }

  @AfterEach
  void close() {
    controller.close();
    caches.close();
    caches.connection().close();
    relay.close();
    direct.close();
  }

  @Test
  void itIsReadyOnceItHasHeardOfEveryObjectAndForgetsOneThatGoes() {
    put(1);
    relay.silence();
    controller.start();
    assertThat(controller.isReady()).isFalse();

    relay.heal();
    soon().until(controller::isReady);
    awaitHeard("begin", "reconcile 1");
    put(2);
    awaitHeard("begin", "reconcile 1", "reconcile 2");
    widget().delete();
    awaitHeard("begin", "reconcile 1", "reconcile 2", "forget");
  }

  @Test
  void noPassRunsBeforeThePrerequisites() {
    prerequisite = new CompletableFuture<>();
    put(1);
    controller.start();
    soon()
        .until(
            () -> prerequisite.getNumberOfDependents() > 0 && caches.of(Widget.class).isSynced());
    controller.wake(name);
    assertThat(controller.isReady()).isFalse();

    heard.add("met");
    prerequisite.complete(null);

    awaitHeard("met", "begin", "reconcile 1");
  }

  @Test
  void whatAPassHasReadBringsAnotherWhenItAppearsOrGoes() {
    work = pass -> heard.add("secret " + pass.secret("key").isPresent());
    begin();
    awaitLast("secret false");

    CLUSTER.kubectl("create", "secret", "generic", "key", "-n", namespace).orThrow();
    awaitLast("secret true");
    CLUSTER.kubectl("delete", "secret", "key", "-n", namespace).orThrow();
    awaitLast("secret false");
  }

  @Test
  void aListingThatFailsIsRetriedAndIsNeverAnAbsence() {
    CLUSTER.kubectl("create", "secret", "generic", "key", "-n", namespace).orThrow();
    begin();
    relay.refuse();
    work = pass -> heard.add("secret " + pass.secret("key").isPresent());

    controller.wake(name);
    soon().until(() -> Collections.frequency(heard, "reconcile 1") > 2);
    relay.heal();

    awaitLast("secret true");
    assertThat(heard).doesNotContain("secret false");
  }

  @Test
  void aDeletedObjectStaysUntilItsCleanUpIsOver() {
    beginWithFinalizer();
    widget().delete();
    soon().until(() -> Collections.frequency(heard, "clean up") > 1);
    assertThat(widget().get()).isNotNull();

    clean = true;

    soon().until(() -> widget().get() == null && heard.contains("forget"));
    assertThat(heard).doesNotContain("abandon");
  }

  @Test
  void anObjectWithoutOurFinalizerIsNotCleanedUp() {
    begin();
    patch(Map.of("finalizers", List.of("example.com/theirs")));

    widget().delete();

    awaitLast("forget");
    assertThat(heard).doesNotContain("clean up", "abandon");
    assertThat(widget().get().getFinalizers()).containsExactly("example.com/theirs");
  }

  @Test
  void aTeardownLetsTheObjectGoWithNoCleanUp() {
    beginWithFinalizer();

    direct.client().resources(Namespace.class).withName(namespace).delete();
    widget().delete();

    soon().until(() -> widget().get() == null && heard.contains("forget"));
    assertThat(heard).contains("abandon").doesNotContain("clean up");
  }

  @Test
  void forceEndsACleanUpThatIsBlocked() {
    beginWithFinalizer();
    widget().delete();
    awaitLast("clean up");

    patch(Map.of("annotations", Map.of("force", "true")));

    soon().until(() -> widget().get() == null && heard.contains("forget"));
    assertThat(heard).contains("abandon");
  }

  @Test
  void aWriteFromAnOutdatedObjectIsMadeAgainFromTheNewOne() {
    var rival = new AtomicBoolean(true);
    work =
        pass -> {
          if (rival.getAndSet(false)) {
            patch(Map.of("finalizers", List.of("example.com/theirs")));
          }
          pass.addFinalizer();
        };

    begin();

    soon()
        .untilAsserted(
            () ->
                assertThat(widget().get().getFinalizers())
                    .containsExactly("example.com/theirs", FINALIZER));
  }

  @Test
  void aStatusIsWrittenWholeOnChangeAloneAndAtMostOnceASecond() {
    begin();
    for (var next : List.of(Map.of("old", "x"), Map.of("new", "y"))) {
      status = next;
      controller.report(name, Duration.ZERO);
      soon().until(() -> next.equals(widget().get().getStatus()));
    }
    soon().until(() -> statusWrites.size() == 2);
    assertThat(Duration.ofNanos(statusWrites.get(1) - statusWrites.get(0)))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));

    work =
        pass -> {
          pass.writeStatus(status);
          heard.add("written");
        };
    controller.wake(name);
    awaitLast("written");
    assertThat(statusWrites).hasSize(2);
  }

  @Test
  void aStatusThatCannotBeWrittenIsTriedAgain() {
    begin();
    relay.refuse();
    status = Map.of("late", "x");
    controller.report(name, Duration.ZERO);
    soon().until(() -> Collections.frequency(heard, "status") > 1);

    relay.heal();

    soon().until(() -> status.equals(widget().get().getStatus()));
  }

  @Test
  void aSuccessorGetsNeitherTheStatusNorTheFinalizerOfItsNamesake() {
    put(1);
    var pass = controller.passOver(widget().get());
    widget().delete();
    put(1);

    assertThatThrownBy(() -> pass.writeStatus(Map.of("of", "another")))
        .isInstanceOf(KubernetesClientException.class);
    assertThatThrownBy(pass::addFinalizer).hasMessageContaining("has been modified");
  }

  @Test
  void aKindThatIsGoneIsATeardownAndAnOutageIsNoAnswer() {
    put(1);
    assertThat(controller.isTeardown(widget().get())).isFalse();
    assertThat(controller.isGoing(new ApiResource("gone.test", "v1", "xs", true))).isTrue();

    relay.refuse();

    var widget = widget().get();
    assertThatThrownBy(() -> controller.isTeardown(widget))
        .isInstanceOf(KubernetesClientException.class);
  }

  private void begin() {
    put(1);
    controller.start();
    soon().until(() -> heard.contains("reconcile 1"));
  }

  private void beginWithFinalizer() {
    work = Reconciliation::addFinalizer;
    begin();
    soon().until(() -> widget().get().hasFinalizer(FINALIZER));
  }

  private void put(int size) {
    var widget = new Widget();
    widget.getMetadata().setNamespace(namespace);
    widget.getMetadata().setName(name.name());
    widget.setSpec(new HubObjectsTest.Size(size));
    direct.client().apply(widget);
  }

  private void patch(Map<String, ?> metadata) {
    record Patch(Map<String, ?> metadata) {}
    TypedClient.mergePatch(widget(), new Patch(metadata));
  }

  private Resource<Widget> widget() {
    return direct.client().resources(Widget.class).inNamespace(namespace).withName(name.name());
  }

  private void awaitHeard(String... all) {
    soon().untilAsserted(() -> assertThat(heard).containsExactly(all));
  }

  private void awaitLast(String last) {
    soon().untilAsserted(() -> assertThat(heard.getLast()).isEqualTo(last));
  }

  private static ConditionFactory soon() {
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofMinutes(1));
  }

  private final class Widgets extends Controller<Widget> {
    Widgets() {
      super(
          ControllerTest.this.caches, ControllerOptions.of(Widget.class).withFinalizer(FINALIZER));
    }

    @Override
    protected List<Future<?>> prerequisites() {
      return List.of(prerequisite);
    }

    @Override
    protected void beforeFirstPass() {
      heard.add("begin");
    }

    /** Only edits bring a pass, so that any other is the loop's own doing. */
    @Override
    protected boolean changed(Widget before, Widget after) {
      return isEdit(before, after);
    }

    @Override
    protected Next reconcile(Reconciliation<Widget> pass) {
      var task = work;
      heard.add("reconcile " + pass.object().getSpec().size());
      task.accept(pass);
      return Next.REST;
    }

    @Override
    protected Next reconcileDeletion(Reconciliation<Widget> pass) {
      heard.add("clean up");
      if (clean) {
        pass.removeFinalizer();
      }
      return Next.after(Duration.ofMillis(50));
    }

    @Override
    protected boolean isForced(Widget widget) {
      return widget.getMetadata().getAnnotations().containsKey("force");
    }

    @Override
    protected void abandon(Reconciliation<Widget> pass) {
      heard.add("abandon");
      super.abandon(pass);
    }

    @Override
    protected void forget(ObjectName gone) {
      heard.add("forget");
    }

    @Override
    protected Optional<?> status(Widget widget) {
      heard.add("status");
      return Optional.of(status);
    }

    @Override
    protected void statusWritten(Widget before, Widget after) {
      statusWrites.add(System.nanoTime());
    }
  }
}
