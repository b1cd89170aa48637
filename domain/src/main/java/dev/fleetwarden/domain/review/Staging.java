package dev.fleetwarden.domain.review;

import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.lifecycle.Suspension;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * For a change of several hub objects, which an operator sees one by one: what stands in for an
 * object until the policies have changed too. Each argument is a whole object, and one that is not
 * stored is empty.
 */
public final class Staging {
  /** No operator may be running, so it is not waited for any longer. */
  public static final Duration OPERATOR = Duration.ofSeconds(10);

  private static final String SUSPEND = Member.Feature.SUSPENDED.field();
  private static final String GATEWAY = Member.Feature.GATEWAY.field();
  private static final String USERS = "users";

  private Staging() {}

  /** The wanted policy, suspended for the time being unless it says so itself. */
  public static Tree.Mapping suspended(Tree.Mapping stored, Tree.Mapping wanted) {
    if (has(wanted, SUSPEND)) {
      return wanted;
    }
    var next = new Tree.Text(Long.toString(generationOf(stored) + 1));
    var metadata = wanted.mappingAt("metadata");
    var annotations = metadata.mappingAt("annotations").with(Suspension.STAGED_AT, next);
    return withSpecField(wanted, SUSPEND, new Tree.Flag(true))
        .with("metadata", metadata.with("annotations", annotations));
  }

  public static Suspension suspensionOf(Tree.Mapping stored) {
    return Suspension.of(
        has(stored, SUSPEND),
        generationOf(stored),
        stored.textAt("metadata", "annotations", Suspension.STAGED_AT));
  }

  /** The wanted UserGroup, less those who are not in it yet. */
  public static Tree.Mapping withNoNewUser(Tree.Mapping stored, Tree.Mapping wanted) {
    var present = has(stored, SUSPEND) ? Set.<Tree>of() : Set.copyOf(stored.itemsAt("spec", USERS));
    var users = wanted.itemsAt("spec", USERS);
    return present.containsAll(users)
        ? wanted
        : withSpecField(
            wanted, USERS, new Tree.Sequence(users.stream().filter(present::contains).toList()));
  }

  /** The wanted MemberCluster, behind the gateway only if it is there already. */
  public static Tree.Mapping withNoNewGateway(Tree.Mapping stored, Tree.Mapping wanted) {
    return has(wanted, GATEWAY) && !has(stored, GATEWAY)
        ? withSpecField(wanted, GATEWAY, new Tree.Flag(false))
        : wanted;
  }

  /** Whether its status says that an operator has yet to finish with its spec. */
  public static boolean awaitsOperator(Tree.Mapping stored) {
    var observed = stored.longAt("status", "observedGeneration");
    return observed.filter(seen -> seen < generationOf(stored)).isPresent()
        || stored.itemsAt("status", "conditions").stream()
            .anyMatch(
                condition ->
                    condition.textAt("type").equals(Optional.of("Reconciling"))
                        && condition.textAt("status").equals(Optional.of("True")));
  }

  private static long generationOf(Tree.Mapping stored) {
    return stored.longAt("metadata", "generation").orElse(0L);
  }

  private static boolean has(Tree.Mapping object, String flag) {
    return object.at("spec", flag).equals(Optional.of(new Tree.Flag(true)));
  }

  private static Tree.Mapping withSpecField(Tree.Mapping object, String name, Tree value) {
    return object.with("spec", object.mappingAt("spec").with(name, value));
  }
}
