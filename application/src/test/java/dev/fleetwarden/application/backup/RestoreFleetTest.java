package dev.fleetwarden.application.backup;

import static dev.fleetwarden.application.backup.TestObjects.FLEET;
import static dev.fleetwarden.application.backup.TestObjects.core;
import static dev.fleetwarden.application.backup.TestObjects.member;
import static dev.fleetwarden.application.backup.TestObjects.object;
import static dev.fleetwarden.application.backup.TestObjects.ours;
import static dev.fleetwarden.application.backup.TestObjects.owned;
import static dev.fleetwarden.application.backup.TestObjects.secret;
import static dev.fleetwarden.application.backup.TestObjects.text;
import static dev.fleetwarden.application.backup.TestObjects.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.backup.RestoreFleet.Consent;
import dev.fleetwarden.application.delivery.DeliveryListener;
import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.application.delivery.registry.FakeMember;
import dev.fleetwarden.application.review.Change;
import dev.fleetwarden.application.review.DeliverOnce;
import dev.fleetwarden.application.review.ReadFleet;
import dev.fleetwarden.domain.access.AccessChange;
import dev.fleetwarden.domain.access.Entitlement;
import dev.fleetwarden.domain.access.Route;
import dev.fleetwarden.domain.backup.Backup;
import dev.fleetwarden.domain.backup.CredentialState;
import dev.fleetwarden.domain.backup.CredentialTrials;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.backup.GroupKind;
import dev.fleetwarden.domain.backup.OwnerRef;
import dev.fleetwarden.domain.backup.Restore;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.lifecycle.Suspension;
import dev.fleetwarden.domain.lock.AccessLock;
import dev.fleetwarden.domain.lock.LockKind;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.domain.rbac.BindingContent;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Subject;
import dev.fleetwarden.domain.rbac.Window;
import dev.fleetwarden.domain.review.Forecast;
import dev.fleetwarden.domain.review.MemberForecast;
import dev.fleetwarden.domain.review.Staging;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestoreFleetTest extends BackupFixture {
  private final FakeFleet members = new FakeFleet();
  private final FakeMember cluster = members.add("one");
  private final FakeCredentialReader credentials = new FakeCredentialReader();

  /** Where the credentials lead. */
  private final FakeFleet servers = new FakeFleet();

  private FakeHubObjects hub = new FakeHubObjects("new");
  private RestoreFleet.Review review = new RestoreFleet.Review(new Forecast(List.of()), List.of());
  private InstantSource clock = () -> NOW;
  private Runnable duringReview = () -> {};

  RestoreFleetTest() {
    var silent = servers.add("silent");
    silent.setDown(true);
    var revoking = servers.add("revoking");
    revoking.revokeCredential();
    credentials.define(servers.add("good").access(), "good", "good-old", "good-new");
    credentials.define(silent.access(), "silent");
    credentials.define(revoking.access(), "revoked", "revoked-old", "revoked-new");
  }

  private RestoreFleet.Result restore(Backup backup, Consent consent) {
    var reader = new ReadFleet(servers, InstantSource.system());
    return new RestoreFleet(
            hub,
            rules,
            new TryCredentials(credentials, reader, () -> NOW, Duration.ofMinutes(1)),
            clock)
        .run(
            backup,
            consent,
            _ -> {
              duringReview.run();
              return review;
            });
  }

  /** Takes a backup, lets the hub change, and restores the backup there. */
  private RestoreFleet.Result rollBack(FleetObject... later) {
    var backup = backup();
    hub = old;
    Stream.of(later).forEach(hub::put);
    return restore(backup, Consent.ALL);
  }

  private static FleetObject edited(FleetObject object) {
    return with(object, "spec edition", "new");
  }

  private List<FleetObject> backupOf(FakeHubObjects some) {
    return new BackUpFleet(some, rules, () -> NOW).run(FLEET, "system").objects();
  }

  private void assertOwnersAreTheHubs() {
    for (var object : hub.all()) {
      for (var owner : object.owners()) {
        assertThat(hub.find(owner.kind().named(FLEET.value(), owner.name())).map(FleetObject::uid))
            .as("the owner of %s", object)
            .isEqualTo(owner.fields().textAt("uid"))
            .isPresent();
      }
    }
  }

  @Test
  void aFailureAtAnyWriteIsMendedByARepeatAndNoOwnerIsEverUnknown() {
    addControlPlane();
    old.put(ours("AccessLock", "ann"));
    old.put(ledger("ledger", "head"));
    old.put(ledger("ledger-1", "page"));
    old.put(owned(revision("rails-1", "rails"), old.put(ours("AdmissionPolicySet", "rails"))));
    var backup = backup();
    assertThat(restore(backup, Consent.ALL).isFine()).isTrue();
    int all = hub.writes().size();
    assertThat(all).isGreaterThan(backup.objects().size());

    for (int failing = 0; failing < all; failing++) {
      hub = new FakeHubObjects("new");
      var left = new AtomicInteger(failing);
      hub.beforeWrite =
          _ -> {
            if (left.getAndDecrement() == 0) {
              throw new HubObjects.Failed("lost", false);
            }
          };
      assertThat(restore(backup, Consent.ALL).failures())
          .singleElement()
          .asString()
          .endsWith(": lost");
      assertOwnersAreTheHubs();
      if (hub.get(member("one", "one")) != null) {
        assertThat(hub.get(ours("AccessLock", "ann"))).isNotNull();
      }

      assertThat(restore(backup, Consent.ALL).isFine()).isTrue();
      assertThat(backupOf(hub)).as("after write %d", failing).isEqualTo(backup.objects());
      assertOwnersAreTheHubs();
      assertThat(restore(backup, Consent.ALL).written()).isZero();
      assertThat(hub.writes()).hasSize(all);
    }
  }

  @Test
  void withoutConsentAChangeOfAccessWritesNothing() {
    review = new RestoreFleet.Review(new Forecast(List.of(changingAccess())), List.of());

    assertThat(restore(backup(), Consent.SAME_ACCESS).objections())
        .containsExactly("access would change on one");
    assertThat(hub.all()).isEmpty();
    assertThat(restore(backup(), Consent.ALL).isFine()).isTrue();
    assertThat(restore(backup(), Consent.SAME_ACCESS).isFine())
        .as("with nothing left to write")
        .isTrue();
  }

  private MemberForecast changingAccess() {
    var binding = ObjectKey.of(RbacKinds.CLUSTER_ROLE_BINDING, "admins");
    var gain =
        new Entitlement(
            Subject.user("ann"),
            binding,
            RoleRef.clusterRole("admin"),
            List.of(),
            Window.ALWAYS,
            Route.ANY);
    return new MemberForecast(
        cluster.id(), List.of(), List.of(), new AccessChange(List.of(gain), List.of()));
  }

  @Test
  void soDoesOneThatCannotBeRuledOutOrThatNoMemberShows() {
    review = new RestoreFleet.Review(review.forecast(), List.of("RBACCatalog/fleet/access on two"));
    old.put(ours("AccessPolicy", "break-glass"));
    old.put(ours("ProjectPolicy", "ids"));
    old.put(with(ours("ProjectPolicy", "open"), "spec selfService template", "standard"));
    old.put(ours("AccessLock", "ann"));

    assertThat(restore(backup(), Consent.SAME_ACCESS).objections())
        .containsExactly(
            "what people may get would change by AccessPolicy/fleet/break-glass, ProjectPolicy/fleet/open",
            "users would be locked out by AccessLock/fleet/ann",
            "a change of access cannot be ruled out for RBACCatalog/fleet/access on two");
    assertThat(hub.all()).isEmpty();
  }

  @Test
  void soDoesAFileWithMoreThanAFleetInIt() {
    addControlPlane();
    var objects = new ArrayList<>(backup().objects());
    objects.add(object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "", "admins"));
    objects.add(object("v1", "Secret", "elsewhere", "other"));

    assertThat(
            restore(
                    rules.backupOf(FLEET, Optional.empty(), objects, List.of(), List.of()),
                    Consent.SAME_ACCESS)
                .objections())
        .containsExactly(
            "the file holds what is no part of a fleet: Secret/elsewhere/other, ClusterRoleBinding/admins");
  }

  @Test
  void andAnOlderGroupThatAnActiveRequestMayRestOn() {
    var group = old.put(ours("UserGroup", "leads"));
    var backup = backup();
    hub = old;
    hub.put(edited(group));
    hub.put(with(ours("AccessRequest", "r"), "status state", "Active"));

    assertThat(restore(backup, Consent.SAME_ACCESS).objections())
        .containsExactly("an older group or member may revoke AccessRequest/fleet/r");
  }

  @Test
  void theBindingOfARequestThatIsNotActiveOnTheHubIsForeseenToGo() {
    for (var request : List.of("active", "restored", "missing")) {
      cluster.put(
          ObjectKey.of(RbacKinds.CLUSTER_ROLE_BINDING, request),
          Marks.FLEETWARDEN.stamp(Metadata.NONE, new PolicyId("AccessRequest", FLEET, request)),
          new BindingContent(RoleRef.clusterRole("edit"), List.of(Subject.user("ann"))));
    }
    old.put(with(ours("AccessRequest", "restored"), "status state", "Active"));
    var active = with(ours("AccessRequest", "active"), "status state", "Active");
    var plan =
        new Restore(rules, backup(), Map.of(active.ref(), active)).plan(CredentialTrials.NONE);

    var change =
        new ForeseeRecovery(new ReadFleet(members, InstantSource.system()), Duration.ofMinutes(1))
            .addedTo(Change.withNoRecord(members.resolved(), List.of()), plan);

    assertThat(change.intents())
        .allMatch(intent -> intent.desiredState() instanceof DesiredState.Deleting)
        .map(intent -> intent.id().name())
        .containsExactlyInAnyOrder("restored", "missing");
  }

  @Test
  void aLockThatOnlyOneMemberRecordsIsForeseenToReachTheOthers() {
    var lock =
        LockKind.intent(
            new PolicyId(AccessLock.NAME, FLEET, "ann"),
            new DesiredState.Active(new AccessLock("ann", "HR-12")));
    var clock = InstantSource.system();
    var timeout = Duration.ofMinutes(1);
    new DeliverOnce(members, clock)
        .run(
            Change.withNoRecord(members.resolved(), List.of(lock)),
            timeout,
            new DeliveryListener() {});
    members.add("two");
    var plan = new Restore(rules, backup(), Map.of()).plan(CredentialTrials.NONE);

    var change =
        new ForeseeRecovery(new ReadFleet(members, clock), timeout)
            .addedTo(Change.withNoRecord(members.resolved(), List.of()), plan);

    assertThat(change.intents()).containsExactly(lock);
  }

  @ParameterizedTest
  @CsvSource({"good,,true", "expired,BROKEN,false", ",UNKNOWN,true"})
  void theOperatorSaysWhetherAControlPlanesCredentialsStillWork(
      String answer, CredentialState.Verdict verdict, boolean fine) {
    var plane = old.put(with(addControlPlane(), "spec login", "token"));
    var looks = new AtomicInteger();
    clock =
        () -> {
          // It answers only after the first look.
          if (hub.get(plane) != null && looks.incrementAndGet() == 3 && answer != null) {
            hub.put(with(hub.get(plane), "status login", answer));
          }
          return NOW.plusSeconds(2L * looks.get());
        };

    var result = restore(backup(), Consent.ALL);

    assertThat(result.credentials().values())
        .extracting(CredentialState::verdict)
        .containsExactlyElementsOf(Stream.ofNullable(verdict).toList());
    assertThat(result.isFine()).isEqualTo(fine);
  }

  @Test
  void aDryRunHoldsNoRefusalAgainstAControlPlaneThatItsWritesMayMend() {
    var plane = old.put(with(with(addControlPlane(), "spec login", "token"), "status login", "no"));
    var backup = backup();
    old.all().stream().filter(object -> !object.ref().equals(KEYS.ref())).forEach(hub::put);
    assertThat(restore(backup, Consent.NONE).credentials())
        .containsEntry(plane.ref(), CredentialState.LEFT_TO_THE_OPERATOR);

    hub.put(KEYS);
    hub.put(edited(ours("RBACCatalog", "access")));
    assertThat(restore(backup, Consent.NONE).credentials())
        .containsEntry(plane.ref(), CredentialState.broken("no"));
  }

  @Test
  void whatChangesNoAccessNeedsNoConsentAndADryRunWritesNothing() {
    assertThat(restore(backup(), Consent.NONE).isFine()).isTrue();
    assertThat(hub.all()).isEmpty();
    assertThat(restore(backup(), Consent.SAME_ACCESS).written()).isEqualTo(4);
  }

  @Test
  void whatPeopleDeclareGoesBackAndWhatRecordsTheWorldStays() {
    var plane = addControlPlane();
    var lock = old.put(ours("AccessLock", "ann"));
    var request = old.put(ours("AccessRequest", "r"));
    var enrolled = old.put(owned(member("prod", "prod-password"), plane));
    old.put(ledger("ledger", "head"));

    rollBack(
        edited(with(ours("RBACCatalog", "access"), "metadata labels added", "since")),
        edited(plane),
        edited(lock),
        edited(request),
        edited(enrolled),
        edited(IDENTITY),
        with(KEYS, "data value", "new"),
        with(ledger("ledger", "head"), "data shop", "uids=1/1"),
        owned(secret("prod-password", "changed"), plane),
        ours("AccessLock", "bob"),
        ours("RBACCatalog", "later"));

    assertThat(hub.writes()).containsExactly("RBACCatalog/access");
    assertThat(
            hub.get(ours("RBACCatalog", "access")).statesTheSameAs(ours("RBACCatalog", "access")))
        .isTrue();
  }

  /** In neither state does the catalog's later edition meet the member's label, or ann. */
  @Test
  void aRollBackNeverLetsOlderMembersOrGroupsMeetALaterPolicyThoughItFailsAtAnyWrite() {
    var on = new Tree.Flag(true);
    var catalog = ours("RBACCatalog", "access");
    var member =
        old.put(with(with(member("one", "one"), "metadata labels env", "dev"), "spec gateway", on));
    var group = old.put(group("ann", "cy"));
    var backup = backup();

    for (int failing = 0; failing < 7; failing++) {
      hub = new FakeHubObjects("new");
      old.all().forEach(hub::put);
      Stream.of(edited(catalog), member("one", "one"), group("bob", "cy")).forEach(hub::put);
      var left = new AtomicInteger(failing);
      hub.beforeWrite =
          _ -> {
            if (text(hub.get(catalog), "spec edition").equals("new")) {
              assertThat(hub.get(group).fields().textsAt("spec", "users"))
                  .contains("cy")
                  .doesNotContain("ann");
              assertThat(hub.get(member).fields().at("spec", "gateway"))
                  .isNotEqualTo(Optional.of(on));
              if (hub.get(member).label("env").isPresent()) {
                assertThat(hub.get(catalog).fields().at("spec", "suspend")).hasValue(on);
              }
            }
            if (left.getAndDecrement() == 0) {
              throw new HubObjects.Failed("lost", false);
            }
          };

      var first = restore(backup, Consent.ALL);
      assertThat(restore(backup, Consent.ALL).isFine()).isTrue();

      assertThat(backupOf(hub)).as("after write %d", failing).isEqualTo(backup.objects());
      assertThat(first.written()).isLessThanOrEqualTo(3);
    }
  }

  @Test
  void aSuspensionThatSomebodyRenewedAfterAFailedRollBackStands() {
    var catalog = ours("RBACCatalog", "access");
    old.beforeWrite =
        object -> {
          if (object.is(GroupKind.MEMBER)) {
            throw new HubObjects.Failed("lost", false);
          }
        };
    var backup = backup();
    rollBack(edited(catalog), with(member("one", "one"), "metadata labels env", "prod"));
    hub.beforeWrite = _ -> {};
    for (var suspend : List.of(false, true)) {
      hub.put(with(hub.get(catalog), "spec suspend", new Tree.Flag(suspend)));
    }

    restore(backup, Consent.ALL);

    assertThat(hub.get(catalog).fields().at("spec", "suspend")).hasValue(new Tree.Flag(true));
  }

  /** The members may be halfway too, and the mark could match a person's suspension later on. */
  @Test
  void aBackupHoldsAStagedSuspensionAsAPlainOne() {
    var catalog = old.put(ours("RBACCatalog", "access"));
    var staged = old.put(new FleetObject(Staging.suspended(catalog.fields(), catalog.fields())));
    assertThat(Staging.suspensionOf(staged.fields())).isEqualTo(Suspension.STAGED);

    restore(backup(), Consent.ALL);

    assertThat(hub.get(catalog).fields().at("spec", "suspend")).hasValue(new Tree.Flag(true));
    assertThat(hub.get(catalog).annotation(Suspension.STAGED_AT)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, 3", "false, 12"})
  void membersWaitUntilAnOperatorHasSeenTheSuspensionIfOneRuns(boolean runs, int seconds) {
    var catalog = ours("RBACCatalog", "access");
    var elapsed = new AtomicInteger();
    clock =
        () -> {
          int now = elapsed.getAndIncrement();
          if (runs && now == 5) {
            hub.put(observed(hub.get(catalog), hub.get(catalog).generation()));
          }
          return NOW.plusSeconds(now);
        };
    old.beforeWrite =
        object -> {
          if (object.is(GroupKind.MEMBER)) {
            assertThat(Staging.awaitsOperator(hub.get(catalog).fields())).isEqualTo(!runs);
            assertThat(elapsed.get()).isBetween(seconds, seconds + 4);
          }
        };

    var result =
        rollBack(
            observed(edited(catalog), 2),
            with(member("one", "one"), "metadata labels env", "prod"));

    assertThat(result.written()).isEqualTo(2);
  }

  private static FleetObject observed(FleetObject object, long generation) {
    return with(
        object, "status observedGeneration", new Tree.Decimal(BigDecimal.valueOf(generation)));
  }

  private static FleetObject group(String... users) {
    return with(
        ours("UserGroup", "devs"),
        "spec users",
        new Tree.Sequence(Stream.of(users).<Tree>map(Tree.Text::new).toList()));
  }

  @Test
  void aSuspensionStands() {
    var catalog = with(ours("RBACCatalog", "access"), "spec suspend", new Tree.Flag(true));

    rollBack(edited(catalog));

    assertThat(hub.get(catalog).statesTheSameAs(catalog)).isTrue();
  }

  @Test
  void anOldRevisionAndOldPagesDoNotJoinLaterOnes() {
    var set = old.put(ours("AdmissionPolicySet", "rails"));
    old.put(revision("rails-1", "rails"));
    old.put(ledger("ledger", "head"));
    old.put(ledger("ledger-1", "page"));
    Stream.of(
            FleetObject.namespace("fleet"),
            set,
            revision("rails-2", "rails"),
            ledger("ledger", "head"))
        .forEach(hub::put);

    restore(backup(), Consent.ALL);

    assertThat(hub.writes())
        .containsExactly("Secret/one", "MemberCluster/one", "RBACCatalog/access");
  }

  @Test
  void aRestoredLedgerIsMarkedAsOneThatMayLackBlocks() {
    old.put(ledger("ledger", "head"));
    restore(backup(), Consent.ALL);
    assertThat(hub.get(ledger("ledger", "head")).annotation(IdLedger.RESTORED)).isPresent();
  }

  @ParameterizedTest
  @CsvSource({
    "good-old, good-new, good-new",
    "revoked, good-new, good-new",
    "good-old, silent, silent",
    "silent, revoked, revoked",
    "revoked-old, revoked-new, revoked-new",
    "good-old, revoked, good-old"
  })
  void aCredentialIsReplacedOnlyIfItIsRefusedAndTheBackupsWorks(
      String saved, String stored, String expected) {
    old.put(secret("one", saved));

    rollBack(secret("one", stored));

    assertThat(text(hub.get(secret("one", "")), "data value")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"good-new, renewed", "silent, renewed", "revoked, one"})
  void norDoesAMemberGoBackToAnOlderSecret(String stored, String expected) {
    var later =
        with(
            edited(member("one", "renewed")),
            "metadata annotations fleetwarden.dev/identity",
            "new");

    rollBack(secret("renewed", stored), later);

    assertThat(text(hub.get(later), "spec kubeconfigSecretRef name")).isEqualTo(expected);
    assertThat(text(hub.get(later), "spec edition")).isEqualTo("old");
    assertThat(hub.get(later).annotation("fleetwarden.dev/identity").isPresent())
        .isEqualTo(expected.equals("renewed"));
  }

  @Test
  void credentialsThatNoLongerWorkAreNamedAndRestoredAllTheSame() {
    Map.of("left", "revoked", "away", "silent")
        .forEach(
            (name, value) -> {
              old.put(secret(name, value));
              old.put(member(name, name));
            });
    Map.of("expired", NOW, "valid", NOW.plusSeconds(1))
        .forEach(
            (name, end) -> {
              old.put(secret(name, end.toString()));
              old.put(with(ours("CertificateLease", name), "spec secretRef name", name));
            });

    var result = restore(backup(), Consent.ALL);

    assertThat(result.credentials().entrySet())
        .map(each -> each.getKey().name() + " " + each.getValue().verdict())
        .containsExactly("expired BROKEN", "away UNKNOWN", "left BROKEN");
    assertThat(result.isFine()).isFalse();
    assertThat(backupOf(hub)).isEqualTo(backup().objects());
  }

  @Test
  void ownersThatKubectlsRecipeDroppedOrLeftStaleAreRepaired() {
    var plane = addControlPlane();
    old.put(ours("AdmissionPolicySet", "rails"));
    var revision = old.put(revision("rails-1", "rails"));
    var marked =
        old.put(
            with(
                secret("prod-kubeconfig", "k"),
                "metadata annotations fleetwarden.dev/owner",
                "Plane/fleet/prod"));
    old.all().forEach(hub::put);

    var result = restore(backup(), Consent.SAME_ACCESS);

    assertThat(result.written()).isZero();
    assertThat(result.relinked()).isEqualTo(3);
    assertOwnersAreTheHubs();
    assertThat(hub.get(revision).owners()).map(OwnerRef::name).containsExactly("rails");
    assertThat(hub.get(marked).owners()).map(OwnerRef::name).containsExactly(plane.name());
  }

  @Test
  void anObjectThatIsThereGetsItsManagersBackUnlessItIsARequestOrTheHubsStays() {
    var managers = new Tree.Sequence(List.of(new Tree.Text("git")));
    var group = ours("UserGroup", "leads");
    var request = ours("AccessRequest", "r");
    var renewed = secret("token", "new");
    old.all().forEach(hub::put);
    List.of(group, request, renewed).forEach(hub::put);
    List.of(group, request, secret("token", "old"))
        .forEach(object -> old.put(with(object, "metadata managedFields", managers)));

    var result = restore(backup(), Consent.ALL);

    assertThat(result.failures()).isEmpty();
    assertThat(result.written()).isOne();
    assertThat(List.of(group, request, renewed))
        .filteredOn(it -> hub.get(it).fields().at("metadata", "managedFields").isPresent())
        .containsExactly(group);
  }

  @Test
  void nothingIsGivenToAnOwnerThatIsGoneOrGoing() {
    var plane = addControlPlane();
    old.put(owned(secret("other", "x"), with(core("Pod", "gone"), "metadata uid", "u")));
    hub.put(with(plane, "metadata deletionTimestamp", NOW.toString()));

    var result = restore(backup(), Consent.ALL);

    assertThat(result.failures())
        .containsExactly("Plane/fleet/prod: it is being deleted; restore again once it is gone");
    assertThat(hub.all()).hasSizeGreaterThan(5).allMatch(object -> object.owners().isEmpty());
  }

  @Test
  void aWriteOfStatusIsNoObstacleAndAnEditSinceThePlanIsNeverOverwritten() {
    var catalog = ours("RBACCatalog", "access");
    var backup = backup();
    duringReview = () -> hub.put(with(edited(catalog), "status reason", "Synced"));
    assertThat(rollBack(edited(catalog)).isFine()).isTrue();
    assertThat(text(hub.get(catalog), "spec edition")).isEqualTo("old");

    hub.put(edited(catalog));
    duringReview = () -> hub.put(with(catalog, "spec edition", "newest"));
    assertThat(restore(backup, Consent.ALL).failures())
        .singleElement()
        .asString()
        .contains("someone else has written it");
    assertThat(text(hub.get(catalog), "spec edition")).isEqualTo("newest");
  }

  @Test
  void ifTheHubRefusesOneObjectOrCannotBeReadItGetsNone() {
    hub.put(FleetObject.namespace("fleet"));
    hub.invalid = object -> object.is(GroupKind.CATALOG);
    assertThat(restore(backup(), Consent.ALL).failures())
        .containsExactly("RBACCatalog/fleet/access: refused");

    hub.unserved.add(GroupKind.CATALOG);
    assertThatThrownBy(() -> restore(backup(), Consent.ALL))
        .hasMessageContaining("does not serve RBACCatalog");

    hub.forbidden = ref -> ref.kind().equals(GroupKind.SECRET);
    assertThatThrownBy(() -> restore(backup(), Consent.ALL)).hasMessageContaining("forbidden");
    assertThat(hub.writes()).isEmpty();
  }
}
