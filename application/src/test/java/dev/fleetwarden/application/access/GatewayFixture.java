package dev.fleetwarden.application.access;

import static dev.fleetwarden.application.Await.soon;

import dev.fleetwarden.application.access.signin.SignInFixture;
import dev.fleetwarden.application.access.signin.StoredSignIns;
import dev.fleetwarden.application.delivery.registry.FakeFleet;
import dev.fleetwarden.application.delivery.registry.FakeMember;
import dev.fleetwarden.application.delivery.registry.FleetRegistry;
import dev.fleetwarden.application.lock.FakeLocks;
import dev.fleetwarden.domain.delivery.object.Content;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.snapshot.Listing;
import dev.fleetwarden.domain.fleet.ConnectionState;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.rbac.BindingContent;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.rbac.RoleContent;
import dev.fleetwarden.domain.rbac.RoleRef;
import dev.fleetwarden.domain.rbac.Rule;
import dev.fleetwarden.domain.rbac.Subject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;

/** Sign-in, and members in memory behind the gateway. */
abstract class GatewayFixture extends SignInFixture {
  static final FleetName FLEET = FakeFleet.NAME;
  static final FleetName OTHER = new FleetName("other");
  static final Listing FORBIDDEN =
      new Listing.Unreadable(new Failure.Retriable(Failure.Reason.FORBIDDEN, "no"));

  final FakeFleet fleet = new FakeFleet();
  final FakeGroups groups = new FakeGroups();
  final FakeLocks locks = new FakeLocks();
  @AutoClose final FleetRegistry registry = new FleetRegistry(fleet);
  @AutoClose final RightsCache rights = new RightsCache(registry);

  /** A connected member behind the gateway. */
  FakeMember open(FleetName fleetName, String name) {
    var member = fleet.add(MemberId.of(fleetName.value(), name));
    enrol(member, Member.Feature.GATEWAY);
    return member;
  }

  void enrol(FakeMember member, Member.Feature... features) {
    registry.enrol(described(member.id(), Instant.EPOCH, features), member.access());
    soon().until(() -> registry.link(member.id()).isPresent());
  }

  /** The same cluster again, under another name. */
  MemberId enrolTwin(FakeMember member) {
    var twin = MemberId.of(member.id().fleet().value(), "twin");
    registry.enrol(described(twin, StoredSignIns.NOW, Member.Feature.GATEWAY), member.access());
    soon().until(() -> registry.find(twin).orElseThrow().isDuplicate());
    return twin;
  }

  void suspend(FakeMember member) {
    registry.refuse(
        described(member.id(), Instant.EPOCH, Member.Feature.GATEWAY, Member.Feature.SUSPENDED),
        ConnectionState.SUSPENDED);
  }

  /** Makes the namespace, and lets the subject do this to these resources in it. */
  static void grant(
      FakeMember member, String namespace, Subject subject, String verb, String... resources) {
    var name = subject.name() + "-" + verb;
    var rule = Rule.of(List.of(verb), List.of("*"), List.of(resources));
    member.put(ObjectKey.of(ResourceKind.NAMESPACE, namespace), Metadata.NONE, new Content.None());
    member.put(
        ObjectKey.of(RbacKinds.CLUSTER_ROLE, name),
        Metadata.NONE,
        RoleContent.allowing(List.of(rule)));
    member.put(
        new ObjectKey(RbacKinds.ROLE_BINDING, namespace, name),
        Metadata.NONE,
        new BindingContent(RoleRef.clusterRole(name), List.of(subject)));
  }

  private static Member described(MemberId id, Instant created, Member.Feature... features) {
    return new Member(id, Labels.NONE, created, Set.of(features), Optional.empty());
  }
}
