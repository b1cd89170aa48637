package dev.fleetwarden.hub.project;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Sets;
import dev.fleetwarden.api.admission.AdmissionPolicySetResource;
import dev.fleetwarden.api.project.ProjectPolicies;
import dev.fleetwarden.api.project.ProjectPolicyResource;
import dev.fleetwarden.api.project.ProjectResource;
import dev.fleetwarden.api.project.ProjectTemplateResource;
import dev.fleetwarden.api.project.Projects;
import dev.fleetwarden.api.project.Templates;
import dev.fleetwarden.api.rbac.RBACCatalog;
import dev.fleetwarden.application.project.ProjectDirectory;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.project.ProjectNames;
import dev.fleetwarden.domain.project.ProjectOffer;
import dev.fleetwarden.domain.project.ProjectTemplate;
import dev.fleetwarden.domain.project.StoredProject;
import dev.fleetwarden.domain.rbac.Scope;
import dev.fleetwarden.domain.validation.Violations;
import dev.fleetwarden.hub.runtime.HubKinds;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.watch.WatchCache;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What self-service goes by, kept by watches. */
public final class CachedProjects implements ProjectDirectory {
  private static final Duration FIRST_LISTING = Duration.ofSeconds(10);

  private final WatchCaches caches;
  private final WatchCache<ProjectPolicyResource> policies;
  private final WatchCache<ProjectResource> projects;
  private final WatchCache<ProjectTemplateResource> templates;
  private final List<Class<? extends HasMetadata>> granting;

  // By the identity of the cached object, so that each version is mapped once.
  private final LoadingCache<ProjectPolicyResource, Optional<ProjectOffer>> offers =
      once(ProjectPolicies::offerOf);
  private final LoadingCache<ProjectResource, StoredProject> stored = once(Projects::stored);
  private final LoadingCache<ProjectTemplateResource, Optional<ProjectTemplate>> valid =
      once(resource -> Violations.ifValid(() -> Templates.toProjectTemplate(resource)));
  private final LoadingCache<HasMetadata, Set<String>> privileged =
      once(policy -> Sets.union(namespacesOfAccounts(policy), exemptNamespaces(policy)));

  public CachedProjects(WatchCaches caches) {
    this.caches = caches;
    policies = caches.of(ProjectPolicyResource.class);
    projects = caches.of(ProjectResource.class);
    templates = caches.of(ProjectTemplateResource.class);
    granting =
        new HubKinds(caches.connection())
            .served(
                List.<Class<? extends HasMetadata>>of(
                    RBACCatalog.class,
                    AdmissionPolicySetResource.class,
                    ProjectTemplateResource.class));
  }

  @Override
  public List<ProjectOffer> offers() {
    return listed(policies).list().stream()
        .flatMap(policy -> offers.getUnchecked(policy).stream())
        .toList();
  }

  @Override
  public List<StoredProject> projects(FleetName fleet) {
    return listed(projects).list(fleet.value()).stream().map(stored::getUnchecked).toList();
  }

  @Override
  public Optional<ProjectTemplate> template(FleetName fleet, String name) {
    return listed(templates).get(fleet.value(), name).flatMap(valid::getUnchecked);
  }

  @Override
  public boolean privileges(FleetName fleet, String namespace) {
    return granting.stream()
        .flatMap(kind -> listed(caches.of(kind)).list(fleet.value()).stream())
        .anyMatch(policy -> privileged.getUnchecked(policy).contains(namespace));
  }

  /** Of all that the spec says, valid or not: an SCC's users, a subject, an exemption in CEL. */
  private static Set<String> namespacesOfAccounts(HasMetadata policy) {
    var spec = Json.tree(policy).path("spec");
    var subjects =
        spec.findParents("kind").stream()
            .filter(each -> each.path("kind").asText().equals("ServiceAccount"))
            .map(each -> each.path("namespace").asText());
    return Stream.concat(subjects, ProjectNames.namespacesOfAccountsIn(spec.toString()))
        .collect(Collectors.toSet());
  }

  private static Set<String> exemptNamespaces(HasMetadata policy) {
    return policy instanceof AdmissionPolicySetResource
        ? Json.tree(policy).path("spec").findParents("operator").stream()
            .filter(each -> each.path("key").asText().equals(Scope.NAME_LABEL))
            .filter(each -> each.path("operator").asText().equals("NotIn"))
            .flatMap(each -> each.path("values").valueStream().map(JsonNode::asText))
            .collect(Collectors.toSet())
        : Set.of();
  }

  private static <T extends HasMetadata> WatchCache<T> listed(WatchCache<T> cache) {
    if (!cache.awaitSynced(FIRST_LISTING)) {
      throw new Unavailable("The hub is starting: " + cache.whyNotSynced().orElse("try again"));
    }
    return cache;
  }

  private static <K, V> LoadingCache<K, V> once(Function<K, V> mapping) {
    return CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(mapping::apply));
  }
}
