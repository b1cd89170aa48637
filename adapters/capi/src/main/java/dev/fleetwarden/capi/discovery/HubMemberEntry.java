package dev.fleetwarden.capi.discovery;

import static java.util.stream.Collectors.toSet;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.ClusterApi;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.MemberClusterSpec;
import dev.fleetwarden.application.discovery.MemberEntry;
import dev.fleetwarden.domain.discovery.ClusterOwner;
import dev.fleetwarden.domain.discovery.ExistingMember;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The MemberCluster of one Cluster's name. It is ours if it has our annotation. */
final class HubMemberEntry implements MemberEntry {
  private static final String COPIED = "fleetwarden.dev/discovered-labels";

  private final WatchCaches caches;
  private final ObjectName name;
  private final Optional<MemberCluster> stored;

  HubMemberEntry(WatchCaches caches, ObjectName name) {
    this.caches = caches;
    this.name = name;
    stored = caches.of(MemberCluster.class).get(name);
  }

  @Override
  public ExistingMember read() {
    if (stored.isEmpty()) {
      return new ExistingMember.Nobody();
    }
    var member = stored.get();
    var copied = Api.annotation(member, COPIED);
    if (copied.isEmpty()) {
      return new ExistingMember.Foreign();
    }
    var keys =
        Stream.of(copied.get().split(",", -1)).filter(key -> !key.isEmpty()).collect(toSet());
    var owner =
        member.getMetadata().getOwnerReferences().stream().filter(this::isTheCluster).findFirst();
    return owner.isEmpty()
        ? new ExistingMember.Restored(Api.labelsOf(member), keys)
        : new ExistingMember.Discovered(
            new ClusterOwner(owner.get().getApiVersion(), owner.get().getUid()),
            Api.labelsOf(member),
            keys);
  }

  @Override
  public void write(ExistingMember.Discovered wanted) {
    var member = new MemberCluster();
    member.setSpec(
        stored
            .map(MemberCluster::getSpec)
            .orElse(MemberClusterSpec.forSecret(name.name() + "-kubeconfig")));
    member.setMetadata(
        new ObjectMetaBuilder(stored.orElse(member).getMetadata())
            .withNamespace(name.namespace())
            .withName(name.name())
            .withLabels(wanted.labels().entries())
            .addToAnnotations(COPIED, String.join(",", new TreeSet<>(wanted.copied())))
            .removeMatchingFromOwnerReferences(owner -> isTheCluster(owner.build()))
            .addNewOwnerReference()
            .withApiVersion(wanted.owner().apiVersion())
            .withKind(ClusterApi.CLUSTER)
            .withName(name.name())
            .withUid(wanted.owner().uid())
            .endOwnerReference()
            .build());
    caches.of(MemberCluster.class).wrote(caches.connection().client().save(member));
  }

  @Override
  public void remove() {
    stored.ifPresent(caches.connection().client()::delete);
  }

  private boolean isTheCluster(OwnerReference owner) {
    return ClusterApi.isCluster(owner) && owner.getName().equals(name.name());
  }
}
