package dev.fleetwarden.domain.access.gateway;

import dev.fleetwarden.domain.validation.Names;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What a request asks for, as an API server reads it from the method and the address. */
public sealed interface RequestInfo {
  String verb();

  /** Whether an answer may stay open for hours, as a watch, a log or a shell does. */
  boolean isLongRunning();

  /**
   * Reads a request.
   *
   * @param path decoded
   * @param query gives the first value of a parameter, decoded
   */
  static RequestInfo of(String method, String path, Function<String, Optional<String>> query) {
    var parts = List.of(path.substring(path.startsWith("/") ? 1 : 0).split("/", 0));
    int afterVersion =
        switch (parts.isEmpty() ? "" : parts.getFirst()) {
          case "api" -> 2;
          case "apis" -> 3;
          default -> parts.size();
        };
    return parts.size() <= afterVersion
        ? NonResource.of(method, path)
        : Resource.of(
            method,
            afterVersion == 3 ? parts.get(1) : "",
            parts.subList(afterVersion, parts.size()),
            query);
  }

  /** A request for discovery, {@code /version} or the like. Its verb is the method. */
  record NonResource(String verb, String path) implements RequestInfo {
    public static NonResource of(String method, String path) {
      return new NonResource(method.toLowerCase(Locale.ROOT), path);
    }

    @Override
    public boolean isLongRunning() {
      return false;
    }
  }

  /** A request about objects. What does not apply to it is empty. */
  record Resource(
      String verb, String group, String resource, String subresource, String namespace, String name)
      implements RequestInfo {
    private static final Set<String> VERBS_IN_PATH = Set.of("watch", "proxy");
    private static final Set<String> NAMESPACE_SUBRESOURCES = Set.of("status", "finalize");
    private static final Set<String> STREAMS =
        Set.of("attach", "exec", "log", "portforward", "proxy");
    private static final Pattern SELECTED_NAME =
        Pattern.compile("(?:^|,)metadata\\.name==?([^,=]+)(?:,|$)");

    private static Resource of(
        String method, String group, List<String> path, Function<String, Optional<String>> query) {
      boolean verbInPath = path.size() > 1 && VERBS_IN_PATH.contains(path.getFirst());
      var verb = verbInPath ? path.getFirst() : verbOf(method);
      var parts = path.subList(verbInPath ? 1 : 0, path.size());
      var namespace = parts.getFirst().equals("namespaces") ? part(parts, 1) : "";
      if (!namespace.isEmpty()
          && parts.size() > 2
          && !NAMESPACE_SUBRESOURCES.contains(parts.get(2))) {
        parts = parts.subList(2, parts.size());
      }
      var name = part(parts, 1);
      if (name.isEmpty() && verb.equals("get")) {
        verb = query.apply("watch").filter(Resource::isTrue).isPresent() ? "watch" : "list";
        name = query.apply("fieldSelector").flatMap(Resource::selectedName).orElse("");
      } else if (name.isEmpty() && verb.equals("delete")) {
        verb = "deletecollection";
      }
      var subresource = verb.equals("proxy") ? "" : part(parts, 2);
      return new Resource(verb, group, parts.getFirst(), subresource, namespace, name);
    }

    /** Kubernetes has no verb for the other methods. */
    private static String verbOf(String method) {
      return switch (method) {
        case "GET", "HEAD" -> "get";
        case "POST" -> "create";
        case "PUT" -> "update";
        case "PATCH" -> "patch";
        case "DELETE" -> "delete";
        default -> method.toLowerCase(Locale.ROOT);
      };
    }

    /** As in Kubernetes, an empty value is true. */
    private static boolean isTrue(String value) {
      return !value.equals("0") && !value.equalsIgnoreCase("false");
    }

    /** A selector with escapes names nothing: one of its values could pass for a term. */
    private static Optional<String> selectedName(String selector) {
      var term = SELECTED_NAME.matcher(selector);
      return !selector.contains("\\") && term.find()
          ? Optional.of(term.group(1)).filter(Names::isPathSegment)
          : Optional.empty();
    }

    private static String part(List<String> parts, int index) {
      return index < parts.size() ? parts.get(index) : "";
    }

    /** As kubectl spells it: {@code deployments.apps/scale}. */
    public String qualifiedResource() {
      return resource
          + (group.isEmpty() ? "" : "." + group)
          + (subresource.isEmpty() ? "" : "/" + subresource);
    }

    @Override
    public boolean isLongRunning() {
      return VERBS_IN_PATH.contains(verb) || STREAMS.contains(subresource);
    }
  }
}
