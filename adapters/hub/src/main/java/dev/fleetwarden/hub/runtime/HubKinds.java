package dev.fleetwarden.hub.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.Crds;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.digest.Digests;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Finds and installs the kinds that the controllers need. */
public final class HubKinds {
  private static final String DIGEST = "fleetwarden.dev/definition";
  private static final Duration ESTABLISHING = Duration.ofSeconds(30);

  private final KubeConnection hub;

  public HubKinds(KubeConnection hub) {
    this.hub = hub;
  }

  /** Writes only what has changed, and never another project's own definition of its kind. */
  public void install(Collection<Class<? extends HasMetadata>> kinds) {
    for (var kind : kinds) {
      try {
        install(kind);
      } catch (KubernetesClientException e) {
        var name = HasMetadata.getFullResourceName(kind);
        var remedy =
            e.getCode() == 403 ? "; install it yourself and pass --install-crds=false" : "";
        throw UserError.failed(
            "cannot install the CRD %s at %s: %s%s"
                .formatted(name, hub.access().server(), ApiFailures.message(e), remedy),
            e);
      }
    }
    long deadline = System.nanoTime() + ESTABLISHING.toNanos();
    while (served(kinds).size() < kinds.size()
        && System.nanoTime() < deadline
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }

  public void require(Collection<Class<? extends HasMetadata>> kinds) {
    var served = served(kinds);
    var missing =
        kinds.stream()
            .filter(kind -> !served.contains(kind))
            .map(HasMetadata::getFullResourceName)
            .toList();
    if (!missing.isEmpty()) {
      throw UserError.failed(
          "the hub at %s does not serve %s; install the CRDs first"
              .formatted(hub.access().server(), String.join(", ", missing)));
    }
  }

  /** An outdated CRD drops fields and lets through what this release counts on it to refuse. */
  public void requireCurrent(Collection<Class<? extends HasMetadata>> kinds) {
    for (var kind : kinds) {
      var name = HasMetadata.getFullResourceName(kind);
      if (Api.GROUP.equals(HasMetadata.getGroup(kind))) {
        var lacked = Crds.lackedBy(definition(name), kind);
        if (lacked.isPresent()) {
          throw UserError.failed(
              "the CRD %s at %s is outdated: it lacks %s; apply the output of \"fleetwarden manifests --crds\" with --server-side --force-conflicts"
                  .formatted(name, hub.access().server(), lacked.get()));
        }
      }
    }
  }

  private JsonNode definition(String name) {
    try {
      return hub.client().definition(name);
    } catch (KubernetesClientException e) {
      throw UserError.failed(
          "cannot tell whether the CRD " + name + " is up to date: " + ApiFailures.message(e), e);
    }
  }

  /** Asks discovery, which needs no right to read CRDs. */
  public <K extends Class<? extends HasMetadata>> List<K> served(Collection<K> kinds) {
    var plurals = new HashMap<String, List<String>>();
    return kinds.stream()
        .filter(
            kind ->
                plurals
                    .computeIfAbsent(HasMetadata.getApiVersion(kind), this::plurals)
                    .contains(HasMetadata.getPlural(kind)))
        .toList();
  }

  private List<String> plurals(String apiVersion) {
    try {
      return hub.client().plurals(apiVersion);
    } catch (KubernetesClientException e) {
      throw UserError.failed(
          "cannot read the hub at " + hub.access().server() + ": " + ApiFailures.message(e), e);
    }
  }

  private void install(Class<? extends HasMetadata> kind) {
    var crd = Crds.of(kind);
    var digest = Digests.of(crd.toString());
    var name = HasMetadata.getFullResourceName(kind);
    var stored =
        hub.client()
            .metadata(ApiResource.CRDS, name)
            .map(found -> found.getAnnotations().getOrDefault(DIGEST, ""));
    boolean foreign =
        stored.equals(Optional.of("")) && !Api.GROUP.equals(HasMetadata.getGroup(kind));
    if (!foreign && !stored.equals(Optional.of(digest))) {
      crd.withObject("/metadata/annotations").put(DIGEST, digest);
      hub.client().apply(ApiResource.CRDS, name, crd);
    }
  }
}
