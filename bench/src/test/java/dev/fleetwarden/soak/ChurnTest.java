package dev.fleetwarden.soak;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.fleetwarden.application.delivery.DeliveryEngine;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.delivery.registry.MemberConnector;
import dev.fleetwarden.application.delivery.registry.MemberLink;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.outcome.SyncState;
import dev.fleetwarden.domain.delivery.placement.DeliveryOptions;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.rbac.RbacCatalog;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.member.delivery.KubeMemberConnector;
import dev.fleetwarden.testkit.Relay;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChurnTest {
  private static final int CYCLES = 1000;
  private static final int LANES = 4;

  private final Queue<WeakReference<MemberLink>> links = new ConcurrentLinkedQueue<>();
  private final MemberConnector connector = new KubeMemberConnector();
  private final FleetRegistry registry =
      new FleetRegistry(
          (member, access, listener) -> {
            var link = connector.connect(member, access, listener);
            links.add(new WeakReference<>(link));
            return link;
          });
  private final DeliveryEngine engine = new DeliveryEngine(registry, InstantSource.system());

  @AfterEach
  void stop() {
    engine.close();
    registry.close();
  }

  @Test
  void aThousandConnectsAndDisconnectsLeakNoThreadSocketOrMemory(@TempDir Path folder)
      throws IOException {
    try (var member = TestClusters.builder("churned").start();
        var relay = Relay.to(member)) {
      churn(relay, 0, 40);
      eventually(() -> assertThat(relay.openConnections()).isZero());
      long threads = threads(folder);
      long files = openFiles();
      long heap = heapInUse();

      churn(relay, 40, CYCLES);

      assertThat(relay.acceptedConnections()).isGreaterThanOrEqualTo(CYCLES);
      // The margins are far below one thread, one socket or 4 KiB for each cycle.
      // Each look is a full collection, so they are few.
      Awaitility.await()
          .atMost(TestFleet.TIMEOUT)
          .pollInterval(Duration.ofSeconds(2))
          .pollInSameThread()
          .untilAsserted(
              () -> {
                assertThat(relay.openConnections()).isZero();
                assertThat(heapInUse() - heap).isLessThan(CYCLES * 4096L);
                assertThat(links.stream().filter(link -> !link.refersTo(null)).count())
                    .as("links that are still reachable")
                    .isZero();
                assertThat(openFiles()).isLessThan(files + 20);
                assertThat(threads(folder)).isLessThan(threads + 20);
              });
    }
  }

  /**
   * Each tenth member stays until it is synced; the others go while their listings are arriving.
   */
  private void churn(Relay relay, int first, int cycles) {
    var lanes =
        IntStream.range(0, LANES)
            .mapToObj(
                lane ->
                    CompletableFuture.runAsync(
                        () -> {
                          var policy =
                              new PolicyId(
                                  RbacCatalog.KIND.name(), new FleetName("lane-" + lane), "empty");
                          engine.publish(
                              new Intent(
                                  policy,
                                  1,
                                  RbacCatalog.KIND,
                                  Marks.FLEETWARDEN,
                                  DeliveryOptions.selecting(LabelSelector.EVERYTHING),
                                  new DesiredState.Active(new RbacCatalog(List.of()))));
                          for (int cycle = 0; cycle < cycles / LANES; cycle++) {
                            var id =
                                new MemberId(
                                    policy.fleet(), new MemberName("member-" + (first + cycle)));
                            boolean stays = cycle % 10 == 0;
                            registry.enrol(
                                Member.of(id, Labels.NONE),
                                Kubeconfigs.untrusted(relay.kubeconfig().getBytes(UTF_8), null));
                            Awaitility.await()
                                .dontCatchUncaughtExceptions()
                                .atMost(TestFleet.TIMEOUT)
                                .pollInSameThread()
                                .pollInterval(Duration.ofMillis(2))
                                .until(
                                    () ->
                                        stays
                                            ? engine
                                                .outcome(policy)
                                                .filter(
                                                    outcome ->
                                                        outcome.states().get(id.name())
                                                            == SyncState.SYNCED)
                                                .isPresent()
                                            : registry.link(id).isPresent());
                            registry.remove(id);
                          }
                        },
                        work -> Thread.ofPlatform().start(work)))
            .toList();
    lanes.forEach(CompletableFuture::join);
  }

  /** Virtual threads too, which only a dump shows. */
  private static long threads(Path folder) throws IOException {
    var dump = folder.resolve("threads");
    Files.deleteIfExists(dump);
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpThreads(dump.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
    return Files.readAllLines(dump).stream().filter(line -> line.startsWith("#")).count();
  }

  private static long openFiles() {
    return ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
        .getOpenFileDescriptorCount();
  }

  private static long heapInUse() {
    var memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
