package dev.fleetwarden.web.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.fleetwarden.application.access.MemberChanges;
import dev.fleetwarden.application.access.RightsCache;
import dev.fleetwarden.domain.delivery.object.LiveObject;
import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Selectors;
import dev.fleetwarden.domain.validation.InvalidSpecException;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.WebResponse;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A user's namespaces as OpenShift's projects, which they may list and watch with no right to list
 * all.
 */
final class OpenShiftProjects {
  private static final Pattern PATH =
      Pattern.compile("/apis/project\\.openshift\\.io/v1/projects(?:/([^/]+))?");
  private static final Pattern BY_NAME = Pattern.compile("metadata\\.name==?([^,]*)");

  private final RightsCache rights;
  private final MemberRelay relay;
  private final MemberChanges changes;

  /** The latest lists, for the watch that follows one to go on from. */
  private final Cache<Listed, List<LiveObject>> listed =
      CacheBuilder.newBuilder()
          .expireAfterWrite(Duration.ofMinutes(1))
          .maximumWeight(400_000)
          .<Listed, List<LiveObject>>weigher((_, projects) -> projects.size() + 10)
          .build();

  private record Listed(MemberId member, String user, String version) {}

  OpenShiftProjects(RightsCache rights, MemberRelay relay, MemberChanges changes) {
    this.rights = rights;
    this.relay = relay;
    this.changes = changes;
  }

  Optional<WebResponse> answer(MemberCall memberCall) {
    var path = PATH.matcher(memberCall.path().rest());
    if (!path.matches()) {
      return Optional.empty();
    }
    var query = memberCall.call().only("GET").query();
    if (path.group(1) != null) {
      return Optional.of(one(memberCall, path.group(1)));
    }
    var wanted = selection(query);
    Supplier<List<LiveObject>> source =
        () -> projectsOf(memberCall).stream().filter(wanted).toList();
    return Optional.of(
        Set.of("true", "1").contains(query.text("watch"))
            ? watch(memberCall, source)
            : list(memberCall, source.get()));
  }

  private BufferedResponse one(MemberCall memberCall, String name) {
    var namespace =
        projectsOf(memberCall).stream()
            .filter(each -> each.key().name().equals(name))
            .findFirst()
            .orElseThrow(
                () -> new Refusal(403, "You are not a member of a project \"" + name + "\""));
    var project =
        relay
            .fetch(memberCall, "/api/v1/namespaces/" + name)
            .filter(found -> found.at("/metadata/name").asText().equals(name))
            .map(found -> ProjectJson.of((ObjectNode) found))
            .orElseGet(() -> ProjectJson.of(namespace));
    return BufferedResponse.json(
        200,
        ProjectJson.isTableWanted(memberCall.call())
            ? ProjectJson.table(List.of(project), "")
            : project);
  }

  private BufferedResponse list(MemberCall memberCall, List<LiveObject> namespaces) {
    var version = versionOf(namespaces);
    listed.put(new Listed(memberCall.member(), memberCall.person().name(), version), namespaces);
    var projects = namespaces.stream().map(ProjectJson::of).toList();
    return BufferedResponse.json(
        200,
        ProjectJson.isTableWanted(memberCall.call())
            ? ProjectJson.table(projects, version)
            : ProjectJson.list(projects, version));
  }

  private WebResponse watch(MemberCall memberCall, Supplier<List<LiveObject>> source) {
    var query = memberCall.call().query();
    if (query.find("sendInitialEvents").isPresent()) {
      throw new Refusal(400, "Projects must be listed, and then watched");
    }
    var now = source.get();
    var from = query.text("resourceVersion");
    var known =
        from.isEmpty() || from.equals("0")
            ? List.<LiveObject>of()
            : from.equals(versionOf(now))
                ? now
                : listed.getIfPresent(
                    new Listed(memberCall.member(), memberCall.person().name(), from));
    if (known == null) {
      throw new Refusal(410, "That list of projects is too old to watch from; list them again");
    }
    return new ProjectWatch(memberCall, relay, changes, source, known);
  }

  private List<LiveObject> projectsOf(MemberCall memberCall) {
    return rights.require(memberCall.member()).projectsOf(memberCall.person());
  }

  /**
   * Access comes and goes with no change of a namespace, so no version of the member's would do.
   */
  private static String versionOf(List<LiveObject> namespaces) {
    var digest =
        Digests.of(
            namespaces.stream()
                .map(each -> each.key().name() + each.version())
                .collect(Collectors.joining(",")));
    return Long.toString(HexFormat.fromHexDigitsToLong(digest) >>> 1);
  }

  private static Predicate<LiveObject> selection(Params query) {
    var name =
        query
            .find("fieldSelector")
            .map(
                text ->
                    Optional.of(BY_NAME.matcher(text))
                        .filter(Matcher::matches)
                        .orElseThrow(
                            () ->
                                new Refusal(
                                    400,
                                    "The only field that projects can be selected by is metadata.name"))
                        .group(1));
    try {
      var labels =
          query.find("labelSelector").map(Selectors::parse).orElse(LabelSelector.EVERYTHING);
      return namespace ->
          name.map(namespace.key().name()::equals).orElse(true)
              && labels.matches(namespace.metadata().labels());
    } catch (InvalidSpecException e) {
      throw new Refusal(400, "labelSelector: " + e.getMessage());
    }
  }
}
