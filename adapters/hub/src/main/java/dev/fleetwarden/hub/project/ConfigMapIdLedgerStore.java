package dev.fleetwarden.hub.project;

import dev.fleetwarden.application.project.IdLedgerStore;
import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.IdLedger;
import dev.fleetwarden.domain.validation.Names;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import dev.fleetwarden.kubeclient.watch.Lister;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a ledger in the ConfigMap {@value #HEAD} of its fleet, a key for each name. What does not
 * fit goes into immutable pages, which count only once the head names them. So the head's one
 * conditional write commits a change of any size, or none of it.
 */
public final class ConfigMapIdLedgerStore implements IdLedgerStore {
  static final String HEAD = "fleetwarden-projects";

  private static final Logger LOG = LoggerFactory.getLogger(ConfigMapIdLedgerStore.class);
  private static final String PART = "fleetwarden.dev/project-ledger";
  private static final String PAGES = "fleetwarden.dev/pages";
  private static final String COMMIT = "fleetwarden.dev/commit";

  /** On average. A ConfigMap may hold 1 MiB. */
  private static final int PAGE_BYTES = 400_000;

  private final KubeConnection hub;

  public ConfigMapIdLedgerStore(KubeConnection hub) {
    this.hub = hub;
  }

  /**
   * What a save must know of the head that it replaces.
   *
   * @param resourceVersion empty if there is no head
   */
  private record Head(String resourceVersion, long commit, List<String> pages) {
    static Head parse(String version) {
      var words = List.of(version.split(" ", -1));
      return new Head(words.get(0), Long.parseLong(words.get(1)), words.subList(2, words.size()));
    }

    String version() {
      return Stream.concat(Stream.of(resourceVersion, String.valueOf(commit)), pages.stream())
          .collect(Collectors.joining(" "));
    }
  }

  @Override
  public Result load(FleetName fleet) {
    try {
      return hub.client()
          .get(ConfigMap.class, fleet.value(), HEAD)
          .map(head -> read(fleet, head))
          .orElseGet(() -> new Stored(IdLedger.UNKNOWN, new Head("", 0, List.of()).version()));
    } catch (KubernetesClientException e) {
      return new Failed(ApiFailures.classify(e));
    }
  }

  @Override
  public Result save(FleetName fleet, IdLedger ledger, Stored basis) {
    var before = Head.parse(basis.version());
    long commit = before.commit() + 1;
    var parts = split(ledger);
    try {
      var pages = new ArrayList<String>();
      for (var part : parts.subList(1, parts.size())) {
        // After a loss, a page that the old head names may not exist.
        pages.add(
            writePage(fleet, part, commit, basis.ledger().isWhole() ? before.pages() : List.of()));
      }
      var head = configMap(fleet, HEAD, "head", commit, parts.getFirst());
      head.getMetadata().getAnnotations().put(PAGES, String.join(" ", pages));
      if (!before.resourceVersion().isEmpty()) {
        head.getMetadata().setResourceVersion(before.resourceVersion());
      }
      var stored = hub.client().save(head);
      var after = new Head(stored.getMetadata().getResourceVersion(), commit, pages);
      if (!pages.equals(before.pages())) {
        sweep(fleet, after);
      }
      return new Stored(ledger, after.version());
    } catch (KubernetesClientException e) {
      return new Failed(ApiFailures.classify(e));
    }
  }

  private Result read(FleetName fleet, ConfigMap head) {
    var metadata = head.getMetadata();
    if (!metadata.getLabels().containsKey(PART)) {
      return new Failed(
          new Failure.Retriable(
              Failure.Reason.CONFLICT,
              "the ConfigMap " + HEAD + " exists and is not Fleetwarden's"));
    }
    var pages =
        Stream.of(metadata.getAnnotations().getOrDefault(PAGES, "").split(" ", -1))
            .filter(Names::isDnsSubdomain)
            .toList();
    var lines = new HashMap<>(head.getData());
    boolean whole = true;
    for (var name : pages) {
      var page = hub.client().get(ConfigMap.class, fleet.value(), name);
      page.ifPresent(found -> lines.putAll(found.getData()));
      whole &= page.isPresent();
    }
    var entries = new HashMap<String, IdLedger.Entry>();
    lines.forEach(
        (name, line) -> LedgerLines.read(line).ifPresent(entry -> entries.put(name, entry)));
    whole &= entries.size() == lines.size();
    if (!whole) {
      LOG.warn("The project ledger of {} is damaged; the members will fill its gaps", fleet);
    }
    return new Stored(
        new IdLedger(entries, whole && !metadata.getAnnotations().containsKey(IdLedger.RESTORED)),
        new Head(metadata.getResourceVersion(), commitOf(head), pages).version());
  }

  /** By a hash of the name, so that a change rewrites few pages. */
  private static List<Map<String, String>> split(IdLedger ledger) {
    var lines = new HashMap<String, String>();
    ledger.entries().forEach((name, entry) -> lines.put(name, LedgerLines.write(entry)));
    long bytes =
        lines.entrySet().stream()
            .mapToLong(line -> line.getKey().length() + line.getValue().length())
            .sum();
    int count = Integer.highestOneBit(2 * (int) (bytes / PAGE_BYTES) + 1);
    if (count == 1) {
      return List.of(lines);
    }
    var parts = Stream.<Map<String, String>>generate(TreeMap::new).limit(count).toList();
    lines.forEach(
        (name, line) ->
            parts
                .get(Math.floorMod(HexFormat.fromHexDigitsToLong(Digests.of(name)), count))
                .put(name, line));
    return parts;
  }

  private String writePage(
      FleetName fleet, Map<String, String> lines, long commit, List<String> kept) {
    var suffix = "-" + Digests.of(lines.toString());
    var same = kept.stream().filter(name -> name.endsWith(suffix)).findFirst();
    if (same.isPresent()) {
      return same.get();
    }
    var name = HEAD + "-" + commit + suffix;
    var page = configMap(fleet, name, "page", commit, lines);
    page.setImmutable(true);
    // An earlier attempt at this commit may have written it, and the name vouches for the content.
    ApiFailures.unlessRefused(hub.client().resource(page)::create, 409);
    return name;
  }

  /** Pages of later commits are spared: another writer may be about to name them. */
  private void sweep(FleetName fleet, Head head) {
    try {
      var query =
          ListQuery.of(ConfigMap.class).in(fleet.value()).labels(PART + "=page").metadataOnly();
      for (var old :
          Lister.read(hub, query, page -> Json.convert(page.without("kind"), ConfigMap.class))
              .items()) {
        var name = old.getMetadata().getName();
        if (commitOf(old) <= head.commit() && !head.pages().contains(name)) {
          hub.client().delete(old);
        }
      }
    } catch (KubernetesClientException e) {
      LOG.warn("Old pages of the project ledger of {} remain: {}", fleet, ApiFailures.message(e));
    }
  }

  private static long commitOf(ConfigMap part) {
    var commit = part.getMetadata().getAnnotations().getOrDefault(COMMIT, "");
    return commit.matches("[0-9]{1,18}") ? Long.parseLong(commit) : 0;
  }

  private static ConfigMap configMap(
      FleetName fleet, String name, String part, long commit, Map<String, String> lines) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withNamespace(fleet.value())
        .withName(name)
        .addToLabels("app.kubernetes.io/managed-by", "fleetwarden")
        .addToLabels(PART, part)
        .addToAnnotations(COMMIT, String.valueOf(commit))
        .endMetadata()
        .withData(lines)
        .build();
  }
}
