package dev.fleetwarden.domain.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ObjectVersion;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.domain.delivery.placement.DeliveryOptions;
import dev.fleetwarden.domain.delivery.plan.Plan;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.delivery.snapshot.Snapshot;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.status.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AllocatorTest {
  private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
  private static final Instant LATER = NOW.plus(Duration.ofHours(1));
  private static final IdLedger EMPTY = new IdLedger(Map.of(), true);
  private static final Listing DOWN = new Listing.Unreadable(Failure.unreachable("down"));
  private static final ProjectPolicy POLICY = policy("100-149/10");

  @Test
  void aNameGetsOneBlockForTheFleetAndSystemNamespacesGetNone() {
    var ledger =
        decide(IdLedger.UNKNOWN, NOW, holding("a", "kube-system"), holding("b", "a", "openshift-x"))
            .ledger();
    assertThat(blocks(ledger)).isEqualTo(Map.of("a", "100/10", "b", "110/10"));
    assertThat(annotate(ledger, holding("b")).values().iterator().next().metadata().annotations())
        .isEqualTo(
            Map.of(
                Block.UID_RANGE,
                "110/10",
                Block.SUPPLEMENTAL_GROUPS,
                "110/10",
                Block.MCS,
                "s0:c3,c2"));
  }

  @Test
  void existingAnnotationsComeFirst() {
    var ledger =
        decide(IdLedger.UNKNOWN, NOW, holding("a", "z"), holding("z=100-109", "odd=115/10"))
            .ledger();
    assertThat(blocks(ledger)).isEqualTo(Map.of("z", "100/10", "a", "130/10"));
    assertThat(plan(ledger, holding("odd=115/10")).warnings())
        .singleElement()
        .asString()
        .endsWith("odd");
  }

  @Test
  void noMemberCanChooseRootForTheOthers() {
    var ledger = decide(EMPTY, NOW, holding("a=0/10"), holding("a")).ledger();
    assertThat(blocks(ledger)).isEqualTo(Map.of("a", "100/10"));
  }

  @Test
  void aClashIsReportedAndNeverRewritten() {
    var first = holding("a", "b");
    var joiner = holding("a=120/10", "c=110/10", "d=junk");
    var ledger = decide(decide(EMPTY, NOW, first).ledger(), NOW, first, joiner).ledger();
    var plan = plan(ledger, joiner);
    assertThat(plan.steps()).isEmpty();
    assertThat(plan.findings())
        .extracting(finding -> finding.failure().message())
        .containsExactly(
            "it has the IDs 120/10, but the fleet gives its name 100/10",
            "it has the IDs 110/10, which overlap those of the namespace b",
            "its annotation openshift.io/sa.scc.uid-range is not a range of IDs");
    // The joiner's blocks stay out of the pool while it is down.
    assertThat(blocks(decide(ledger, NOW, holding("a", "b", "e"), DOWN).ledger()))
        .containsEntry("e", "130/10");
  }

  @Test
  void aLabelThatIsThereIsKept() {
    var namespace =
        new LiveObject(
            key("a"),
            ObjectVersion.PROJECTED,
            Metadata.NONE.withAnnotation(Block.MCS, "s0:c9,c8"),
            new Content.None());
    var listing = new Listing.Complete("v1", false, Map.of(key("a"), namespace));
    assertThat(
            annotate(decide(EMPTY, NOW, listing).ledger(), listing)
                .get(key("a"))
                .metadata()
                .annotations())
        .containsEntry(Block.MCS, "s0:c9,c8")
        .containsEntry(Block.UID_RANGE, "100/10");
  }

  @Test
  void aLabelInUseIsNotHandedOutHoweverItIsOrdered() {
    var member = holding("old=5000/10=s0:c0,c1", "last=6000/10=s0:c1022,c1023", "a", "b");
    var ledger = decide(EMPTY, NOW, member).ledger();
    assertThat(Stream.of("a", "b").map(name -> ledger.blockOf(name).orElseThrow()))
        .containsExactly(
            new Block(POLICY.pool().block(0).uids(), "s0:c1023,c1021"), POLICY.pool().block(1));
  }

  @Test
  void anAdoptedNameKeepsItsLabelUnlessThatIsAnothersOrNotOfThePool() {
    var earlier = decide(EMPTY, NOW, holding("a")).ledger();
    var member =
        holding("a", "own=110/10=s0:c9,c4", "thief=120/10=s0:c0,c1", "all=130/10=s0:c0.c1023");

    var ledger = decide(earlier, NOW, member).ledger();

    assertThat(
            Stream.of("own", "thief", "all")
                .map(name -> ledger.blockOf(name).orElseThrow().mcsLabel()))
        .containsExactly("s0:c9,c4", "s0:c5,c0", "s0:c6,c0");
  }

  @Test
  void aClashOutsideThePoolIsReportedToo() {
    var first = holding("a=5000/10", "b=5005/10", "c=6000/10", "fine=8000/10");
    var ledger = decide(EMPTY, NOW, first, holding("c=7000/10", "fine=8000/10")).ledger();
    assertThat(plan(ledger, first).findings())
        .extracting(finding -> finding.failure().message())
        .containsExactly(
            "it has the IDs 5000/10, which overlap those of the namespace b",
            "it has the IDs 5005/10, which overlap those of the namespace a",
            "it has the IDs 6000/10, but on another member 7000/10");
  }

  @Test
  void aMemberThatNoPolicySelectsIsReadFirstButMayBeDown() {
    var narrow =
        new ProjectPolicy(
            DeliveryOptions.selecting(LabelSelector.matching(Member.NAME_LABEL, "m0")),
            LabelSelector.EVERYTHING,
            POLICY.pool(),
            POLICY.reuseAfter());
    assertThat(Stream.of(Listing.PENDING, DOWN, holding("x=100/10")))
        .map(
            other ->
                Allocator.decide(
                    List.of(narrow), listings(holding("a"), other), IdLedger.UNKNOWN, NOW))
        .map(allocation -> blocks(allocation.ledger()).get("a"))
        .containsExactly(null, "100/10", "110/10");
  }

  @Test
  void withNoLedgerEveryMemberMustBeRead() {
    var allocation = decide(IdLedger.UNKNOWN, NOW, holding("a"), DOWN);
    assertThat(allocation.ledger()).isSameAs(IdLedger.UNKNOWN);
    assertThat(allocation.holdUp(POLICY).orElseThrow().message()).contains("m1");
    assertThat(decide(IdLedger.UNKNOWN, NOW).ledger()).isSameAs(IdLedger.UNKNOWN);
  }

  @Test
  void withALedgerOnlyAMemberThatIsBeingReadIsAwaited() {
    assertThat(blocks(decide(EMPTY, NOW, holding("a"), DOWN).ledger())).containsKey("a");
    assertThat(blocks(decide(EMPTY, NOW, holding("a"), Listing.PENDING).ledger())).isEmpty();
  }

  @Test
  void aBlockIsFreedOnlyOnceEveryMemberHasLongBeenKnownWithoutTheName() {
    var ledger = decide(EMPTY, NOW, holding("a")).ledger();
    assertThat(decide(ledger, LATER, holding(), DOWN).ledger()).isSameAs(ledger);
    assertThat(decide(ledger, LATER).ledger()).isSameAs(ledger);

    var gone = decide(ledger, NOW, holding(), holding());
    assertThat(gone.nextChange()).contains(LATER);
    assertThat(gone.ledger().blockOf("a")).isEmpty();
    assertThat(blocks(decide(gone.ledger(), LATER.minusSeconds(1), holding("b")).ledger()))
        .containsEntry("b", "110/10");
    assertThat(blocks(decide(gone.ledger(), LATER, holding("b"), DOWN).ledger()))
        .containsEntry("b", "110/10");
    assertThat(blocks(decide(gone.ledger(), LATER, holding("b")).ledger()))
        .isEqualTo(Map.of("b", "100/10"));
    assertThat(decide(gone.ledger(), LATER, holding(), holding("a")).ledger()).isEqualTo(ledger);
  }

  @Test
  void exhaustionNamesWhoGoesWithout() {
    var allocation = decide(EMPTY, NOW, holding("a", "b", "c", "d", "e", "f"));
    assertThat(allocation.ledger().takenFrom(POLICY.pool())).isEqualTo(5);
    assertThat(allocation.holdUp(POLICY).orElseThrow())
        .isEqualTo(
            new Readiness(
                Readiness.State.RECONCILING,
                "Exhausted",
                "All 5 blocks of 100-149/10 are taken, and none is left for f"));
  }

  @Test
  void anEditedRangeRepeatsNeitherIdsNorLabels() {
    var ledger = decide(EMPTY, NOW, holding("a")).ledger();
    var moved =
        Allocator.decide(List.of(policy("500-599/20")), listings(holding("a", "b")), ledger, NOW)
            .ledger();
    assertThat(blocks(moved)).isEqualTo(Map.of("a", "100/10", "b", "520/20"));
  }

  @Property(seed = "9", tries = 200)
  void whateverHappensNoTwoNamesShareABlockAndNoNameHasTwo(@ForAll long seed) {
    var random = new Random(seed);
    var members = Stream.generate(HashMap<ObjectKey, LiveObject>::new).limit(3).toList();
    var ledger = IdLedger.UNKNOWN;
    var now = NOW;
    for (int round = 0; round < 60; round++) {
      var member = members.get(random.nextInt(3));
      var name = "n" + random.nextInt(8);
      switch (random.nextInt(8)) {
        case 0 -> ledger = IdLedger.UNKNOWN;
        case 1, 2 -> now = now.plus(Duration.ofMinutes(40));
        case 3, 4 -> member.remove(key(name));
        default -> member.putIfAbsent(key(name), namespace(name));
      }
      var listings =
          members.stream()
              .map(each -> random.nextInt(5) == 0 ? DOWN : new Listing.Complete("v1", false, each))
              .toArray(Listing[]::new);
      ledger = decide(ledger, now, listings).ledger();
      assertThat(decide(ledger, now, listings).ledger()).isSameAs(ledger);
      for (int i = 0; i < 3; i++) {
        if (listings[i] instanceof Listing.Complete && random.nextBoolean()) {
          assertThat(plan(ledger, listings[i]).findings()).isEmpty();
          members.get(i).putAll(annotate(ledger, listings[i]));
        }
      }
      var pairs =
          members.stream()
              .flatMap(each -> each.values().stream())
              .flatMap(
                  each ->
                      each.metadata().annotation(Block.UID_RANGE).stream()
                          .map(ids -> Map.entry(each.key(), ids)))
              .distinct()
              .toList();
      assertThat(pairs).extracting(Map.Entry::getKey).doesNotHaveDuplicates();
      assertThat(pairs).extracting(Map.Entry::getValue).doesNotHaveDuplicates();
    }
  }

  private static ProjectPolicy policy(String uids) {
    return new ProjectPolicy(
        DeliveryOptions.selecting(LabelSelector.EVERYTHING),
        LabelSelector.EVERYTHING,
        Pool.parse(uids, "s0:/2", 5),
        Duration.ofHours(1));
  }

  private static Allocation decide(IdLedger ledger, Instant now, Listing... members) {
    return Allocator.decide(List.of(POLICY), listings(members), ledger, now);
  }

  private static List<NamespaceListing> listings(Listing... members) {
    return IntStream.range(0, members.length)
        .mapToObj(
            i ->
                new NamespaceListing(
                    Member.of(MemberId.of("fleet", "m" + i), Labels.NONE), members[i]))
        .toList();
  }

  private static Plan plan(IdLedger ledger, Listing member) {
    var snapshot = new Snapshot(null, Map.of(ResourceKind.NAMESPACE, member));
    return new ProjectAnnotations(POLICY, ledger, Optional.empty()).plan(null, snapshot, NOW);
  }

  private static Map<ObjectKey, LiveObject> annotate(IdLedger ledger, Listing member) {
    return plan(ledger, member).writes().stream()
        .collect(Collectors.toMap(Write::key, write -> write.projection().orElseThrow()));
  }

  private static Map<String, String> blocks(IdLedger ledger) {
    var blocks = new HashMap<String, String>();
    ledger
        .entries()
        .forEach(
            (name, entry) ->
                entry.block().ifPresent(block -> blocks.put(name, block.uids().toString())));
    return blocks;
  }

  /** Each as {@code name}, {@code name=uid-range} or {@code name=uid-range=label}. */
  private static Listing holding(String... namespaces) {
    return new Listing.Complete(
        "v1",
        false,
        Stream.of(namespaces)
            .map(AllocatorTest::namespace)
            .collect(Collectors.toMap(LiveObject::key, each -> each)));
  }

  private static LiveObject namespace(String text) {
    var parts = text.split("=", 3);
    var metadata =
        parts.length == 1 ? Metadata.NONE : Metadata.NONE.withAnnotation(Block.UID_RANGE, parts[1]);
    metadata = parts.length < 3 ? metadata : metadata.withAnnotation(Block.MCS, parts[2]);
    return new LiveObject(key(parts[0]), ObjectVersion.PROJECTED, metadata, new Content.None());
  }

  private static ObjectKey key(String name) {
    return ObjectKey.of(ResourceKind.NAMESPACE, name);
  }
}
