package dev.fleetwarden.domain.review;

import dev.fleetwarden.domain.access.AccessChange;
import dev.fleetwarden.domain.admission.Drift;
import dev.fleetwarden.domain.delivery.LiveObject;
import dev.fleetwarden.domain.delivery.ObjectKey;
import dev.fleetwarden.domain.delivery.Snapshot;
import dev.fleetwarden.domain.delivery.Step;
import dev.fleetwarden.domain.delivery.Write;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.rbac.RbacKinds;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What would happen on one member.
 *
 * @param writes each request that the member would accept, in order
 */
public record MemberForecast(
    MemberId member, List<Write> writes, List<ObjectChange> changes, AccessChange access) {
  public MemberForecast {
    writes = List.copyOf(writes);
    changes = List.copyOf(changes);
  }

  public static MemberForecast of(MemberId member, Snapshot before, List<Step> steps) {
    var writes =
        steps.stream()
            .sorted(Comparator.comparing(Step::phase).thenComparing(Step::key))
            .map(Step::write)
            .toList();
    var after = before.after(steps.stream().map(Step::write).toList());
    var drift = new Drift(before);
    var changes =
        writes.stream()
            .map(Write::key)
            .distinct()
            .sorted()
            .map(
                key ->
                    ObjectChange.between(
                        key,
                        before.find(key).map(drift::asStored),
                        after.find(key).map(drift::asStored)))
            .filter(change -> !change.before().equals(change.after()))
            .toList();
    return new MemberForecast(member, writes, changes, AccessChange.between(before, after));
  }

  /**
   * The changed ClusterRoles that Kubernetes gathers into others, whose holders then change too.
   */
  List<ObjectKey> aggregatedParts() {
    return writes.stream()
        .flatMap(
            write ->
                switch (write) {
                  case Write.Create _ -> Stream.<LiveObject>empty();
                  case Write.Update update ->
                      Stream.of(update.basis())
                          .filter(basis -> !basis.content().equals(update.content()));
                  case Write.Delete delete -> Stream.of(delete.basis());
                })
        .filter(object -> object.key().kind().equals(RbacKinds.CLUSTER_ROLE))
        .filter(
            role ->
                role.metadata().labels().entries().keySet().stream()
                    .anyMatch(key -> key.contains("aggregate-to")))
        .map(LiveObject::key)
        .toList();
  }
}
