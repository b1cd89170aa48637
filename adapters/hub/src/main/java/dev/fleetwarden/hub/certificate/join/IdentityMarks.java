package dev.fleetwarden.hub.certificate.join;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.domain.certificate.HubGrant;
import dev.fleetwarden.domain.certificate.HubIdentity;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.hub.certificate.Calls;
import dev.fleetwarden.kubeclient.ApiRequest;
import dev.fleetwarden.kubeclient.ApiResource;
import dev.fleetwarden.kubeclient.Json;
import dev.fleetwarden.kubeclient.KubeConnection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the objects that {@code join} makes are told from all others. */
final class IdentityMarks {
  /** A label on members. Policies' marks are avoided, or these objects would count as orphans. */
  static final String FLEET = "fleetwarden.dev/identity-of";

  static final String IDENTITY = "fleetwarden.dev/identity";
  static final String ROLE = "fleetwarden.dev/cluster-role";
  static final String CLUSTER = "fleetwarden.dev/cluster-id";

  private IdentityMarks() {}

  static Optional<String> annotation(JsonNode object, String key) {
    return Optional.ofNullable(object.at("/metadata/annotations").get(key)).map(JsonNode::asText);
  }

  static Optional<HubIdentity> identity(FleetName fleet, JsonNode object) {
    return annotation(object, IDENTITY).flatMap(user -> HubIdentity.parse(fleet, user));
  }

  static Optional<HubGrant> grant(FleetName fleet, JsonNode object) {
    return identity(fleet, object)
        .flatMap(identity -> annotation(object, ROLE).map(role -> new HubGrant(identity, role)));
  }

  static ObjectNode marked(String name, HubIdentity identity) {
    var object = Json.object();
    object
        .putObject("metadata")
        .put("name", name)
        .putObject("annotations")
        .put(IDENTITY, identity.user());
    return object;
  }

  static ObjectNode marked(String name, HubGrant grant) {
    var object = marked(name, grant.identity());
    object.withObject("/metadata/annotations").put(ROLE, grant.clusterRole());
    return object;
  }

  /** Makes the object, or merges these fields into the one that is there. */
  static JsonNode put(
      KubeConnection cluster, ApiResource resource, @Nullable String namespace, ObjectNode object) {
    var path = resource.object(namespace, object.at("/metadata/name").asText());
    return Calls.create(cluster, resource.collection(namespace), object)
        .orElseGet(() -> Calls.of(() -> cluster.send(ApiRequest.mergePatch(path, object))));
  }
}
