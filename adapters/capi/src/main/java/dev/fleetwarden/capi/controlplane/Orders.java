package dev.fleetwarden.capi.controlplane;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.controlplane.rosa.IdentityRef;
import dev.fleetwarden.api.controlplane.rosa.IdentityResource;
import dev.fleetwarden.api.controlplane.rosa.NameRef;
import dev.fleetwarden.api.controlplane.rosa.ROSAControlPlane;
import dev.fleetwarden.api.controlplane.rosa.RosaSpec;
import dev.fleetwarden.api.controlplane.rosa.RosaSpecs;
import dev.fleetwarden.application.controlplane.ActionFailed;
import dev.fleetwarden.application.controlplane.rosa.AwsLogin;
import dev.fleetwarden.application.controlplane.rosa.IdentifyCreator;
import dev.fleetwarden.application.controlplane.rosa.RosaRequest;
import dev.fleetwarden.capi.controlplane.Findings.Severity;
import dev.fleetwarden.domain.controlplane.rosa.AwsIdentity;
import dev.fleetwarden.domain.controlplane.rosa.Creator;
import dev.fleetwarden.domain.controlplane.rosa.IdentityChain;
import dev.fleetwarden.domain.controlplane.rosa.Roles;
import dev.fleetwarden.domain.controlplane.rosa.RosaBlueprint;
import dev.fleetwarden.domain.controlplane.rosa.Site;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.InvalidSpecException;
import dev.fleetwarden.kubeclient.ApiRequest;
import dev.fleetwarden.kubeclient.ApiResource;
import dev.fleetwarden.kubeclient.Json;
import dev.fleetwarden.kubeclient.SecretValues;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Puts together what a cluster should be, from its spec and the objects that the spec refers to.
 */
final class Orders {
  private final Surroundings around;
  private final Findings findings;
  private final IdentifyCreator creators;
  private final String systemNamespace;

  Orders(Surroundings around, Findings findings, IdentifyCreator creators, String systemNamespace) {
    this.around = around;
    this.findings = findings;
    this.creators = creators;
    this.systemNamespace = systemNamespace;
  }

  /** Throws {@link ActionFailed}, having noted the cause among the findings. */
  RosaRequest.Order of(ROSAControlPlane resource, boolean isCreated) {
    try {
      var spec = RosaSpecs.checked(resource);
      var site = RosaSpecs.site(spec);
      var blueprint =
          RosaSpecs.toBlueprint(
              spec,
              roles(spec),
              NameRef.nameIn(spec.rosaNetworkRef())
                  .filter(_ -> !isCreated)
                  .map(name -> site.on(zones(name)))
                  .orElse(site));
      findings.holds(Findings.VALID);
      var identity =
          Optional.ofNullable(spec.identityRef())
              .map(IdentityRef::toRef)
              .orElse(AwsIdentity.Ref.CONTROLLER);
      var login = login(identity, Api.fleetOf(resource));
      return new RosaRequest.Order(
          blueprint,
          creator(login, Api.required(spec.rosaClusterName(), "spec.rosaClusterName"), blueprint));
    } catch (InvalidSpecException e) {
      findings.fails(Findings.VALID, "InvalidConfiguration", Severity.ERROR, e.getMessage());
      throw ActionFailed.rejected(e.getMessage());
    }
  }

  private Roles roles(RosaSpec spec) {
    var name = NameRef.nameIn(spec.rosaRoleConfigRef());
    if (name.isEmpty()) {
      findings.drop(Findings.ROLE_CONFIG);
      return RosaSpecs.inlineRoles(spec);
    }
    var subject = "ROSARoleConfig " + name.get();
    var config =
        around
            .infrastructure("rosaroleconfigs", name.get())
            .orElseThrow(
                () ->
                    awaited(
                        Findings.ROLE_CONFIG,
                        "ROSARoleConfigNotFound",
                        Severity.ERROR,
                        subject + " does not exist"));
    if (!holds(config, "RosaRoleConfigReady")) {
      throw awaited(
          Findings.ROLE_CONFIG,
          "ROSARoleConfigNotReady",
          Severity.WARNING,
          subject + " is not ready");
    }
    var status = config.path("status");
    var operators =
        status.hasNonNull("operatorRolesRef")
            ? Json.convert(status.path("operatorRolesRef"), RosaSpec.OperatorRoles.class)
            : null;
    try {
      var roles =
          new Roles(
              status.at("/accountRolesRef/installerRoleARN").asText(),
              status.at("/accountRolesRef/supportRoleARN").asText(),
              status.at("/accountRolesRef/workerRoleARN").asText(),
              RosaSpecs.operators(operators),
              status.path("oidcID").asText(),
              config.at("/spec/accountRoleConfig/trustPolicyExternalID").asText());
      findings.holds(Findings.ROLE_CONFIG);
      return roles;
    } catch (InvalidSpecException _) {
      throw awaited(
          Findings.ROLE_CONFIG,
          "ROSARoleConfigNotReady",
          Severity.WARNING,
          subject + " lacks a role or the OIDC ID in its status");
    }
  }

  private List<Site.Zone> zones(String name) {
    var network =
        around
            .infrastructure("rosanetworks", name)
            .orElseThrow(() -> ActionFailed.unreachable("ROSANetwork " + name + " does not exist"));
    var subnets = network.at("/status/subnets");
    if (!holds(network, "ROSANetworkReady") || subnets.isEmpty()) {
      throw ActionFailed.unreachable("ROSANetwork " + name + " is not ready");
    }
    return subnets
        .valueStream()
        .map(
            zone ->
                new Site.Zone(
                    zone.path("availabilityZone").asText(),
                    zone.path("publicSubnet").asText(),
                    zone.path("privateSubnet").asText()))
        .toList();
  }

  private AwsLogin login(AwsIdentity.Ref identity, FleetName fleet) {
    return switch (IdentityChain.follow(
        identity,
        fleet,
        around.namespaceLabels(),
        ref -> around.identity(ref).map(IdentityResource::toIdentity))) {
      case IdentityChain.NotLent(var message, var isSource) ->
          throw refused(
              Findings.USAGE_ALLOWED,
              isSource ? "SourcePrincipalUsageUnauthorized" : "PrincipalUsageUnauthorized",
              message);
      case IdentityChain.Broken(var message) ->
          throw refused(Findings.CREDENTIAL_RETRIEVED, "CredentialProviderBuildFailed", message);
      case IdentityChain.Allowed(var origin, var roles) -> {
        findings.holds(Findings.USAGE_ALLOWED);
        yield new AwsLogin(origin.map(this::keys), roles);
      }
    };
  }

  private AwsLogin.AccessKeys keys(IdentityChain.Origin origin) {
    var secret = around.secretIn(systemNamespace, origin.secretName());
    var values = secret.map(SecretValues::of).orElse(Map.of());
    UnaryOperator<String> value = key -> values.getOrDefault(key, "").strip();
    var keys =
        new AwsLogin.AccessKeys(
            value.apply("AccessKeyID"),
            value.apply("SecretAccessKey"),
            value.apply("SessionToken"));
    if (keys.id().isEmpty() || keys.secret().isEmpty()) {
      throw refused(
          Findings.CREDENTIAL_RETRIEVED,
          "CredentialProviderBuildFailed",
          "%s needs the Secret %s/%s, with AccessKeyID and SecretAccessKey"
              .formatted(origin.identity(), systemNamespace, origin.secretName()));
    }
    around
        .identity(origin.identity())
        .ifPresent(identity -> attach(secret.orElseThrow(), identity));
    return keys;
  }

  /** By this reference {@code clusterctl move} takes the Secret along. */
  private void attach(Secret secret, HasMetadata identity) {
    if (secret.hasOwnerReferenceFor(identity)) {
      return;
    }
    var owners = new ArrayList<>(secret.getMetadata().getOwnerReferences());
    owners.add(
        new OwnerReferenceBuilder()
            .withApiVersion(identity.getApiVersion())
            .withKind(identity.getKind())
            .withName(identity.getMetadata().getName())
            .withUid(identity.getMetadata().getUid())
            .build());
    var metadata =
        Map.of(
            "resourceVersion",
            secret.getMetadata().getResourceVersion(),
            "ownerReferences",
            owners);
    try {
      around
          .hub()
          .send(
              ApiRequest.mergePatch(
                  ApiResource.SECRETS.pathOf(secret), Map.of("metadata", metadata)));
    } catch (KubernetesClientException e) {
      // Some hubs let only those set an owner who may delete. No cluster should wait for that.
      if (e.getCode() != 403) {
        throw e;
      }
    }
  }

  private Creator creator(AwsLogin login, String clusterName, RosaBlueprint blueprint) {
    try {
      var creator = creators.run(login, clusterName, blueprint);
      findings.holds(Findings.CREDENTIAL_RETRIEVED);
      return creator;
    } catch (ActionFailed e) {
      findings.fails(
          Findings.CREDENTIAL_RETRIEVED,
          "PrincipalCredentialRetrievalFailed",
          Severity.ERROR,
          e.failure().message());
      throw e;
    }
  }

  private ActionFailed awaited(String type, String reason, Severity severity, String message) {
    findings.fails(type, reason, severity, message);
    return ActionFailed.unreachable(message);
  }

  private ActionFailed refused(String type, String reason, String message) {
    findings.fails(type, reason, Severity.ERROR, message);
    return new ActionFailed(new Failure.Terminal(Failure.Reason.FORBIDDEN, message));
  }

  private static boolean holds(JsonNode object, String condition) {
    return object
        .at("/status/conditions")
        .valueStream()
        .anyMatch(
            each ->
                each.path("type").asText().equals(condition)
                    && each.path("status").asText().equals("True"));
  }
}
