package dev.fleetwarden.domain.access;

import dev.fleetwarden.domain.fleet.Names;
import dev.fleetwarden.domain.fleet.Violations;
import dev.fleetwarden.domain.rbac.RbacKinds;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * "Who can?" as a person types it. Each member may read the resource's name differently.
 *
 * @param target {@code TYPE}, {@code TYPE/SUBRESOURCE}, {@code TYPE/NAME} or {@code /path}
 */
public record Inquiry(
    String verb,
    String target,
    Optional<String> subresource,
    Optional<String> name,
    Optional<String> namespace) {
  public Inquiry {
    verb = verb.toLowerCase(Locale.ROOT);
    var violations = new Violations();
    violations.require(!verb.isBlank(), "VERB", "must not be empty");
    if (target.startsWith("/")) {
      violations.require(
          subresource.isEmpty() && name.isEmpty() && namespace.isEmpty(),
          "RESOURCE",
          "a path has no namespace, name or subresource");
    } else {
      violations.require(
          target.matches("[^/]+(/[^/]+)?"),
          "RESOURCE",
          "must be TYPE, TYPE/SUBRESOURCE, TYPE/NAME or /path");
      violations.require(
          !target.contains("/") || subresource.isEmpty() || name.isEmpty(),
          "RESOURCE",
          "must be a TYPE alone when both the name and the subresource are given");
    }
    namespace.ifPresent(
        given ->
            violations.require(
                Names.isDnsLabel(given), "--in", "\"" + given + "\" is not a namespace name"));
    violations.throwIfAny();
  }

  public String type() {
    return target.split("/", -1)[0];
  }

  /** False if the member serves no such resource, so that the name could only be taken as typed. */
  public boolean isUnderstoodBy(ResourceDirectory directory) {
    return target.startsWith("/") || type().startsWith("*") || directory.find(type()).isPresent();
  }

  public Question on(ResourceDirectory directory) {
    if (target.startsWith("/")) {
      return new Question.OnUrl(verb, target);
    }
    // Impersonation is of Kubernetes' own users and groups, whoever else serves those names.
    var entry =
        ResourceDirectory.NONE
            .find(type())
            .filter(_ -> verb.equals("impersonate"))
            .or(() -> directory.find(type()))
            .orElseGet(this::asTyped);
    var suffix =
        Optional.of(target.substring(type().length()))
            .filter(rest -> !rest.isEmpty())
            .map(rest -> rest.substring(1));
    var part =
        subresource.or(() -> suffix.filter(word -> name.isPresent() || entry.hasSubresource(word)));
    var object =
        name.or(() -> subresource.isEmpty() && part.isPresent() ? Optional.empty() : suffix);
    return new Question.OnResource(
        verb,
        entry.group(),
        entry.plural() + part.map(word -> "/" + word).orElse(""),
        object,
        where(entry, object));
  }

  private Question.Where where(ResourceDirectory.Entry entry, Optional<String> object) {
    // A request for one Namespace counts as made inside it, and a bind as made in its
    // RoleBinding's.
    boolean ofNamespace =
        entry.is("", "namespaces") && Set.of("get", "update", "patch", "delete").contains(verb);
    boolean binds = entry.is(RbacKinds.GROUP, "clusterroles") && verb.equals("bind");
    if (!entry.namespaced() && !ofNamespace && !binds) {
      return new Question.Where.ClusterWide();
    }
    return object
        .filter(_ -> ofNamespace)
        .or(() -> namespace)
        .<Question.Where>map(Question.Where.In::new)
        .orElseGet(Question.Where.Anywhere::new);
  }

  private ResourceDirectory.Entry asTyped() {
    var parts = type().split("\\.", 2);
    var group = parts.length == 2 ? parts[1] : parts[0].equals("*") ? "*" : "";
    return new ResourceDirectory.Entry(group, parts[0], true, Set.of(), Set.of());
  }
}
