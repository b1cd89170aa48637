package dev.fleetwarden.application.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.lifecycle.Suspension;
import dev.fleetwarden.domain.review.HubEdit;
import dev.fleetwarden.domain.review.HubObject;
import dev.fleetwarden.domain.review.HubObject.Category;
import dev.fleetwarden.domain.review.Staging;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator can see between the writes of one apply. */
class StagedApplyTest {
  private static final HubObject OLD_CATALOG = catalog("env", "dev");
  private static final HubObject NEW_CATALOG = catalog("tier", "dev");
  private static final HubObject OLD_MEMBER = HubFiles.member(FakeFleet.NAME, Map.of("env", "dev"));
  private static final HubObject NEW_MEMBER =
      HubFiles.member(FakeFleet.NAME, Map.of("tier", "dev"));

  private final FakeDocumentStore hub = new FakeDocumentStore();
  private final List<String> said = new ArrayList<>();
  private Instant now = Instant.EPOCH;

  @Test
  void aChangedPolicyIsSuspendedWhileLabelsChange() {
    store(OLD_MEMBER, OLD_CATALOG);
    var suspended = beforeEachWrite(() -> stored(OLD_CATALOG).isSuspendedPolicy());

    var edits = apply(NEW_MEMBER, NEW_CATALOG);

    assertThat(hub.writes).containsExactly("apply team", "apply one", "apply team");
    assertThat(suspended).containsExactly(false, true, true);
    assertThat(edits).extracting(HubEdit::outcome).containsExactly("configured", "configured");
    assertThat(edits.getLast().after().spec()).isEqualTo(NEW_CATALOG.spec());
  }

  @Test
  void nothingIsStagedWhereOnlyOneSideChanges() {
    apply(OLD_MEMBER, OLD_CATALOG);
    apply(NEW_MEMBER, OLD_CATALOG);
    apply(NEW_MEMBER, NEW_CATALOG);

    assertThat(said).hasSize(6).noneMatch(line -> line.contains("staged"));
  }

  @Test
  void aPolicyThatAnotherWroteEndsAsTheFileHasIt() {
    store(OLD_MEMBER);
    hub.patch(OLD_CATALOG, OLD_CATALOG.fields());

    assertThat(apply(NEW_MEMBER, NEW_CATALOG).getLast().after().spec())
        .isEqualTo(NEW_CATALOG.spec());
  }

  @Test
  void anothersSuspensionStaysAndTheFilesOwnGoesFirst() {
    store(OLD_MEMBER, OLD_CATALOG);
    apply(
        NEW_MEMBER, NEW_CATALOG.withSpec(NEW_CATALOG.spec().with("suspend", new Tree.Flag(true))));
    assertThat(hub.writes).containsExactly("apply team", "apply one");

    store(NEW_CATALOG);
    hub.patch(NEW_CATALOG, HubFiles.mapping(Map.of("spec", Map.of("suspend", true))));
    assertThat(apply(OLD_MEMBER, OLD_CATALOG).getLast().after().holdsBack(OLD_CATALOG)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void runningAgainFinishesAChangeThatBrokeOff(int writes) {
    store(OLD_MEMBER, group("ann"), OLD_CATALOG);
    var files = new HubObject[] {NEW_MEMBER, group("bob"), NEW_CATALOG};
    hub.beforeWrite = () -> hub.down = hub.writes.size() == writes;
    assertThatThrownBy(() -> apply(files)).isInstanceOf(UserError.class);
    hub.down = false;
    hub.beforeWrite = () -> {};

    apply(files);

    assertThat(files).allMatch(file -> stored(file).statesTheSameAs(file));
  }

  @Test
  void locksGoFirstAndNewUsersAndGatewaysLast() {
    store(OLD_MEMBER, group("ann", "cy"), OLD_CATALOG);
    var open = OLD_MEMBER.withSpec(OLD_MEMBER.spec().with("gateway", new Tree.Flag(true)));
    var lock = file("AccessLock", "eve", Category.POLICY, Map.of(), Map.of("user", "eve"));
    var users = beforeEachWrite(() -> stored(group()).spec().textsAt("users"));
    var gateway = beforeEachWrite(() -> stored(open).spec().equals(open.spec()));

    apply(open, group("ann", "bob"), lock, NEW_CATALOG);

    assertThat(hub.writes)
        .containsExactly(
            "apply eve", "apply one", "apply sre", "apply team", "apply one", "apply sre");
    assertThat(users.get(3)).containsExactly("ann");
    assertThat(gateway).containsExactly(false, false, false, false, false, true);
    assertThat(stored(group()).spec().textsAt("users")).containsExactly("ann", "bob");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSuspensionIsOnlyStagedUnlessTheFileAsksForIt(boolean suspends) {
    var old = file("AccessPolicy", "ask", Category.POLICY, Map.of(), Map.of("approvals", 1));
    var next = old.withSpec(HubFiles.mapping(Map.of("approvals", 2, "suspend", suspends)));
    store(OLD_MEMBER, old);
    var seen = beforeEachWrite(() -> Staging.suspensionOf(stored(old).fields()));

    apply(NEW_MEMBER, next);

    assertThat(hub.writes).startsWith("apply ask", "apply one");
    assertThat(seen.get(1)).isEqualTo(suspends ? Suspension.DELIBERATE : Suspension.STAGED);
    assertThat(stored(old).statesTheSameAs(next)).isTrue();
  }

  @Test
  void aSuspensionThatSomebodyRenewedAfterAFailedApplyIsDeliberate() {
    store(OLD_MEMBER, OLD_CATALOG);
    hub.beforeWrite = () -> hub.down = hub.writes.size() == 1;
    assertThatThrownBy(() -> apply(NEW_MEMBER, NEW_CATALOG)).isInstanceOf(UserError.class);
    assertThat(Staging.suspensionOf(stored(OLD_CATALOG).fields())).isEqualTo(Suspension.STAGED);

    for (var suspend : List.of(false, true)) {
      hub.patch(OLD_CATALOG, HubFiles.mapping(Map.of("spec", Map.of("suspend", suspend))));
    }

    assertThat(Staging.suspensionOf(stored(OLD_CATALOG).fields())).isEqualTo(Suspension.DELIBERATE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void labelsWaitUntilTheOperatorHasSeenTheSuspensionOrIsGivenUpOn(boolean runs) {
    store(OLD_MEMBER, OLD_CATALOG);
    observe(1);
    afterThreeSeconds(runs ? () -> observe(2) : () -> {});
    var times = beforeEachWrite(() -> now);

    apply(NEW_MEMBER, NEW_CATALOG);

    assertThat(Duration.between(times.get(0), times.get(1)))
        .isEqualTo(runs ? Duration.ofSeconds(3) : Staging.OPERATOR);
  }

  @Test
  void aPolicyResumesOnceAControlPlanesMemberHasItsLabels() {
    store(plane(Map.of("env", "dev")), OLD_MEMBER, OLD_CATALOG);
    giveTheMemberToItsPlane();
    var relabelled = beforeEachWrite(() -> stored(NEW_MEMBER).statesTheSameAs(NEW_MEMBER));
    afterThreeSeconds(
        () -> {
          var looks = hub.beforeWrite;
          hub.beforeWrite = () -> {};
          hub.apply(NEW_MEMBER, false);
          hub.beforeWrite = looks;
        });

    apply(plane(Map.of("tier", "dev")), NEW_CATALOG);

    assertThat(relabelled).containsExactly(false, false, true);
  }

  @Test
  void aPreviewGivesAControlPlanesLabelsToItsOwnMemberAlone() {
    store(
        plane(Map.of("env", "dev")),
        HubFiles.member(FakeFleet.NAME, Map.of("env", "dev", "ring", "1")));
    var files = List.of(plane(Map.of("tier", "dev")));
    var applier = new ApplyToHub(hub);
    assertThat(applier.previewAll(files, true)).hasSize(1);

    giveTheMemberToItsPlane();

    assertThat(applier.previewAll(files, true).getLast().after())
        .matches(
            HubFiles.member(FakeFleet.NAME, Map.of("tier", "dev", "ring", "1"))::statesTheSameAs);
  }

  private void giveTheMemberToItsPlane() {
    var owners =
        Map.of("ownerReferences", List.of(Map.of("kind", "LocalControlPlane", "name", "one")));
    hub.patch(OLD_MEMBER, HubFiles.mapping(Map.of("metadata", owners)));
  }

  /** From the first write on, each read takes a second. */
  private void afterThreeSeconds(Runnable event) {
    hub.beforeRead =
        () -> {
          if (!hub.writes.isEmpty()) {
            now = now.plusSeconds(1);
            if (now.getEpochSecond() == 3) {
              event.run();
            }
          }
        };
  }

  private <T> List<T> beforeEachWrite(Supplier<T> look) {
    var seen = new ArrayList<T>();
    var earlier = hub.beforeWrite;
    hub.beforeWrite =
        () -> {
          earlier.run();
          seen.add(look.get());
        };
    return seen;
  }

  private void observe(int generation) {
    hub.patch(
        OLD_CATALOG, HubFiles.mapping(Map.of("status", Map.of("observedGeneration", generation))));
  }

  private void store(HubObject... files) {
    List.of(files).forEach(file -> hub.apply(file, false));
    hub.writes.clear();
  }

  private HubObject stored(HubObject file) {
    return hub.peek(file).orElseThrow();
  }

  private List<HubEdit> apply(HubObject... files) {
    return new ApplyToHub(hub).run(List.of(files), () -> now, said::add);
  }

  private static HubObject catalog(String key, String value) {
    return HubFiles.catalog(FakeFleet.NAME, Map.of(key, value));
  }

  private static HubObject group(String... users) {
    return file("UserGroup", "sre", Category.OTHER, Map.of(), Map.of("users", List.of(users)));
  }

  private static HubObject plane(Map<String, String> labels) {
    return file("LocalControlPlane", "one", Category.CONTROL_PLANE, labels, Map.of());
  }

  private static HubObject file(
      String kind,
      String name,
      Category category,
      Map<String, String> labels,
      Map<String, ?> spec) {
    return HubFiles.file(new PolicyId(kind, FakeFleet.NAME, name), category, labels, spec);
  }
}
