package dev.fleetwarden.hub.certificate.join;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.certificate.CertificateLeaseResource;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.Members;
import dev.fleetwarden.application.certificate.CallFailed;
import dev.fleetwarden.application.certificate.join.LeavingMembers;
import dev.fleetwarden.application.delivery.registry.KubeconfigLocation;
import dev.fleetwarden.application.delivery.registry.ResolvedMember;
import dev.fleetwarden.domain.certificate.HubGrant;
import dev.fleetwarden.domain.certificate.MemberRecord;
import dev.fleetwarden.domain.certificate.MemberRecord.LeavePlan;
import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.hub.certificate.KubeCalls;
import dev.fleetwarden.hub.runtime.HubKinds;
import dev.fleetwarden.kubeclient.config.Kubeconfigs;
import dev.fleetwarden.kubeclient.control.Events;
import dev.fleetwarden.kubeclient.resource.MergePatch;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.transport.TypedClient;
import dev.fleetwarden.kubeclient.watch.Lister;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps a ConfigMap for each member that is leaving, since its MemberCluster goes first. */
public final class HubLeavingMembers implements LeavingMembers {
  private static final int MOST_CONFLICTS = 5;

  private final KubeConnection hub;
  private final FleetName fleet;

  public HubLeavingMembers(KubeConnection hub, FleetName fleet) {
    this.hub = hub;
    this.fleet = fleet;
  }

  static String noteOf(MemberName member) {
    return "fleetwarden-leaving-" + Digests.of(member.value());
  }

  @Override
  public List<MemberRecord> members() {
    new HubKinds(hub).require(List.of(MemberCluster.class));
    return HubMemberRecords.list(hub, fleet.value());
  }

  @Override
  public Map<MemberName, Labels> unfinished() {
    var members = new HashMap<MemberName, Labels>();
    for (var note : KubeCalls.of(() -> Lister.of(hub, ConfigMap.class, fleet.value()))) {
      Optional.ofNullable(note.getData().get("member"))
          .filter(Names::isDnsSubdomain)
          .map(MemberName::new)
          .filter(name -> noteOf(name).equals(note.getMetadata().getName()))
          .ifPresent(
              name -> members.put(name, labelsIn(note).with(Labels.MEMBER_NAME, name.value())));
    }
    return members;
  }

  @Override
  public ResolvedMember resolve(MemberName name) {
    var member =
        get(MemberCluster.class, name.value())
            .orElseThrow(() -> CallFailed.because("its MemberCluster has just been deleted"));
    return Members.kubeconfigOf(member)
        .resolve(Members.toMember(member), Kubeconfigs.in(secret -> get(Secret.class, secret)));
  }

  @Override
  public void begin(LeavePlan plan) {
    var member = get(MemberCluster.class, plan.member().value()).orElse(null);
    if (member == null) {
      return;
    }
    var location = Members.kubeconfigOf(member);
    var data =
        new HashMap<>(Map.of("member", plan.member().value(), "secret.name", location.secret()));
    Optional.ofNullable(location.key()).ifPresent(key -> data.put("secret.key", key));
    Optional.ofNullable(location.context()).ifPresent(name -> data.put("secret.context", name));
    data.put(
        "labels",
        Api.labelsOf(member).entries().entrySet().stream()
            .map(label -> label.getKey() + "=" + label.getValue())
            .collect(Collectors.joining("\n")));
    plan.twin().ifPresent(twin -> data.put("twin", twin.value()));
    if (Members.toMember(member).has(Member.Feature.SUSPENDED)) {
      data.put("suspended", "true");
    }
    var note = note(plan.member(), data);
    plan.revoked().ifPresent(grant -> IdentityMarks.mark(note, grant));
    KubeCalls.run(() -> hub.client().delete(note));
    KubeCalls.run(() -> hub.client().resource(note).create());
    KubeCalls.run(() -> remove(member));
  }

  @Override
  public Optional<LeavingMember> find(MemberName name) {
    var note = get(ConfigMap.class, noteOf(name)).orElse(null);
    if (note == null) {
      return Optional.empty();
    }
    var data = note.getData();
    var twin = Optional.ofNullable(data.get("twin")).map(MemberName::new);
    var plan = new LeavePlan(name, IdentityMarks.grant(fleet, note), twin);
    Set<Member.Feature> features =
        data.containsKey("suspended") ? Set.of(Member.Feature.SUSPENDED) : Set.of();
    var member =
        new Member(
            new MemberId(fleet, name), Labels.NONE, Instant.EPOCH, features, Optional.empty());
    var location =
        new KubeconfigLocation(
            data.getOrDefault("secret.name", ""),
            data.get("secret.key"),
            data.get("secret.context"));
    var secrets = Kubeconfigs.in(secret -> get(Secret.class, secret));
    boolean isClean = data.containsKey("clean");
    var cleanup =
        new Cleanup() {
          @Override
          public void markClean() {
            KubeCalls.run(() -> KubeCalls.merge(hub.client(), note(name, Map.of("clean", "true"))));
          }

          @Override
          public void revoke(HubGrant grant) {
            var access = KubeCalls.of(() -> location.credentialOf(member, secrets));
            try (var cluster = KubeConnection.open(access)) {
              new IdentityBindings(cluster).revoke(grant, isClean);
            }
          }

          @Override
          public void warn(String message) {
            Events.warnNow(hub, blank(name), Api.LEFT_BEHIND, message);
          }
        };
    return Optional.of(
        new LeavingMember(plan, isClean, location.resolve(member, secrets), cleanup));
  }

  @Override
  public void forget(MemberName name, boolean withCredential) {
    if (withCredential) {
      deleteIfJoined(CertificateLeaseResource.class, name.value());
      deleteIfJoined(Secret.class, MemberRecord.secretOf(name));
    }
    KubeCalls.run(() -> hub.client().delete(note(name, Map.of())));
  }

  /** We clean the member ourselves, so the operator, if one runs, must neither wait nor warn. */
  private void remove(MemberCluster member) {
    var name = Members.idOf(member).name();
    var mark = IdentityMarks.annotate(blank(name), Members.LEAVING, "true");
    ApiFailures.unlessAbsent(() -> KubeCalls.merge(hub.client(), mark));
    hub.client().delete(member);
    for (int attempt = 1; ; attempt++) {
      try {
        get(MemberCluster.class, name.value())
            .filter(held -> held.isMarkedForDeletion() && held.hasFinalizer(Members.FINALIZER))
            .ifPresent(this::removeFinalizer);
        return;
      } catch (KubernetesClientException e) {
        if (e.getCode() != 409 || attempt == MOST_CONFLICTS) {
          throw e;
        }
      }
    }
  }

  private void removeFinalizer(MemberCluster member) {
    var others = member.getFinalizers().stream().filter(it -> !it.equals(Members.FINALIZER));
    var patch = MergePatch.ofFinalizers(member, others);
    ApiFailures.unlessAbsent(() -> TypedClient.mergePatch(hub.client().resource(member), patch));
  }

  /** As data: some labels would make a GitOps tool take the note for its own. */
  private static Labels labelsIn(ConfigMap note) {
    return new Labels(
        note.getData()
            .getOrDefault("labels", "")
            .lines()
            .map(line -> line.split("=", 2))
            .filter(label -> label.length == 2)
            .collect(Collectors.toMap(label -> label[0], label -> label[1], (_, last) -> last)));
  }

  private MemberCluster blank(MemberName name) {
    return ObjectName.named(new MemberCluster(), fleet.value(), name.value());
  }

  private ConfigMap note(MemberName name, Map<String, String> data) {
    var note = ObjectName.named(new ConfigMap(), fleet.value(), noteOf(name));
    note.setData(data);
    return note;
  }

  private void deleteIfJoined(Class<? extends HasMetadata> type, String name) {
    get(type, name)
        .filter(object -> IdentityMarks.identity(fleet, object).isPresent())
        .ifPresent(object -> KubeCalls.run(() -> hub.client().delete(object)));
  }

  private <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
    return KubeCalls.of(() -> hub.client().get(type, fleet.value(), name));
  }
}
