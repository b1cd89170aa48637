package dev.fleetwarden.platform;

import dev.fleetwarden.api.access.UserGroupResource;
import dev.fleetwarden.api.access.UserGroups;
import dev.fleetwarden.api.admission.AdmissionPolicySetResource;
import dev.fleetwarden.api.admission.PolicySets;
import dev.fleetwarden.api.certificate.CertificateLeaseResource;
import dev.fleetwarden.api.certificate.Leases;
import dev.fleetwarden.api.delivery.PolicySpec;
import dev.fleetwarden.api.delivery.PolicyType;
import dev.fleetwarden.api.files.FileKind;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.api.fleet.Members;
import dev.fleetwarden.api.fleet.Summarized;
import dev.fleetwarden.api.lock.AccessLocks;
import dev.fleetwarden.api.project.ProjectPolicies;
import dev.fleetwarden.api.project.ProjectPolicyResource;
import dev.fleetwarden.api.project.ProjectResource;
import dev.fleetwarden.api.project.ProjectTemplateResource;
import dev.fleetwarden.api.project.Projects;
import dev.fleetwarden.api.project.Templates;
import dev.fleetwarden.api.quota.FleetQuotas;
import dev.fleetwarden.api.rbac.Catalogs;
import dev.fleetwarden.api.rbac.RBACCatalog;
import dev.fleetwarden.api.request.AccessPolicies;
import dev.fleetwarden.api.request.AccessPolicyResource;
import dev.fleetwarden.api.request.AccessRequestResource;
import dev.fleetwarden.api.request.AccessRequests;
import dev.fleetwarden.domain.admission.AdmissionKind;
import dev.fleetwarden.domain.delivery.policy.PolicyKind;
import dev.fleetwarden.domain.quota.QuotaKind;
import dev.fleetwarden.domain.rbac.RbacCatalog;
import dev.fleetwarden.domain.request.RequestKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds that {@code validate}, {@code plan} and {@code apply} read from files. */
public final class FileKinds {
  public static final List<PolicyType<?>> POLICIES =
      List.of(
          AccessLocks.TYPE,
          new PolicyType<>(RBACCatalog.class, RbacCatalog.KIND, Catalogs::toIntent),
          new PolicyType<>(
              AdmissionPolicySetResource.class, AdmissionKind.ANY, PolicySets::toIntent));

  private static final List<Platform> PLATFORMS =
      Platforms.load().stream().sorted(Comparator.comparing(Platform::name)).toList();

  /** Each after those that it rests on. */
  public static final List<FileKind<?, ?>> ALL =
      Stream.<Stream<? extends FileKind<?, ?>>>of(
              Stream.of(new FileKind<>(MemberCluster.class, Members::toMember)),
              Stream.of(new FileKind<>(UserGroupResource.class, UserGroups::toGroup)),
              Stream.of(new FileKind<>(AccessPolicyResource.class, AccessPolicies::toPolicy)),
              Stream.of(new FileKind<>(AccessRequestResource.class, AccessRequests::toHistory)),
              PLATFORMS.stream()
                  .flatMap(
                      platform ->
                          Stream.concat(Stream.of(platform.kind()), platform.poolKind().stream())),
              Stream.of(new FileKind<>(CertificateLeaseResource.class, Leases::toLease)),
              // Not among the policies: its blocks come from the hub, so it needs one.
              Stream.of(new FileKind<>(ProjectPolicyResource.class, ProjectPolicies::toIntent)),
              Stream.of(
                  new FileKind<>(ProjectTemplateResource.class, Templates::toProjectTemplate)),
              // Nor this, whose shares come from a ledger there.
              Stream.of(inFiles(FleetQuotas.TYPE)),
              Stream.of(new FileKind<>(ProjectResource.class, Projects::toDetails)),
              POLICIES.stream().map(FileKinds::inFiles))
          .<FileKind<?, ?>>flatMap(Function.identity())
          .toList();

  private FileKinds() {}

  /** Those that {@code status} and the console show. A hub may serve only some. */
  public static List<Class<? extends Summarized>> summarized() {
    return ALL.stream()
        .filter(kind -> Summarized.class.isAssignableFrom(kind.type()))
        .<Class<? extends Summarized>>map(kind -> kind.type().asSubclass(Summarized.class))
        .toList();
  }

  public static boolean isPolicy(HasMetadata resource) {
    return POLICIES.stream().anyMatch(policy -> policy.type().isInstance(resource));
  }

  public static boolean isControlPlane(HasMetadata resource) {
    return PLATFORMS.stream().anyMatch(platform -> platform.kind().type().isInstance(resource));
  }

  public static Set<PolicyKind> policyKinds() {
    return POLICIES.stream().map(PolicyType::kind).collect(Collectors.toSet());
  }

  /** All that can own an object on a member, which files cannot always state. */
  public static Set<PolicyKind> ownerKinds() {
    return Stream.concat(
            policyKinds().stream(),
            Stream.of(RequestKind.KIND, QuotaKind.ANY, Projects.TYPE.kind()))
        .collect(Collectors.toSet());
  }

  private static <R extends CustomResource<? extends PolicySpec, ?>> FileKind<?, ?> inFiles(
      PolicyType<R> policy) {
    return new FileKind<>(policy.type(), policy.mapper());
  }
}
