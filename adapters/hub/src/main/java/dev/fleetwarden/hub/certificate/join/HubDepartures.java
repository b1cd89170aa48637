package dev.fleetwarden.hub.certificate.join;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.fleet.MemberCluster;
import dev.fleetwarden.application.certificate.join.Departures;
import dev.fleetwarden.application.delivery.MemberAccess;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.certificate.HubGrant;
import dev.fleetwarden.domain.fleet.Digests;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.Labels;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.hub.certificate.Calls;
import dev.fleetwarden.hub.runtime.HubKinds;
import dev.fleetwarden.kubeclient.ApiRequest;
import dev.fleetwarden.kubeclient.ApiResource;
import dev.fleetwarden.kubeclient.ClusterAccess;
import dev.fleetwarden.kubeclient.Contacts;
import dev.fleetwarden.kubeclient.Json;
import dev.fleetwarden.kubeclient.KubeConnection;
import dev.fleetwarden.kubeclient.ListQuery;
import dev.fleetwarden.kubeclient.Lister;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Optional;

/** Keeps a ConfigMap for each member that is leaving, since its MemberCluster goes first. */
public final class HubDepartures implements Departures {
  static final ApiResource NOTES = new ApiResource("", "v1", "configmaps", true);

  private final KubeConnection hub;
  private final FleetName fleet;

  public HubDepartures(KubeConnection hub, FleetName fleet) {
    this.hub = hub;
    this.fleet = fleet;
  }

  static String noteOf(MemberName member) {
    return "fleetwarden-leaving-" + Digests.of(member.value());
  }

  @Override
  public Optional<Departure> begin(MemberName name) {
    new HubKinds(hub).require(List.of(MemberCluster.class));
    var member = find(HubRoll.MEMBERS, name.value());
    if (member.isPresent()) {
      var owner = IdentityMarks.annotation(member.get(), "fleetwarden.dev/owner");
      if (owner.isPresent()) {
        throw UserError.failed(
            name
                + " belongs to "
                + owner.get()
                + ", which would enrol it again; it leaves when that is deleted");
      }
      hub.find(ApiRequest.delete(NOTES.object(fleet.value(), noteOf(name))));
      hub.send(ApiRequest.post(NOTES.collection(fleet.value()), note(name, member.get())));
      hub.find(
          ApiRequest.delete(
              HubRoll.MEMBERS.object(fleet.value(), name.value()),
              member.get().at("/metadata/uid").asText()));
    }
    return find(NOTES, noteOf(name)).map(note -> departure(name, note));
  }

  @Override
  public void markClean(MemberName name) {
    var patch = Json.object();
    patch.putObject("data").put("clean", "true");
    Calls.run(
        () -> hub.send(ApiRequest.mergePatch(NOTES.object(fleet.value(), noteOf(name)), patch)));
  }

  @Override
  public void revoke(MemberAccess access, HubGrant grant, boolean resumed) {
    try (var member = KubeConnection.open((ClusterAccess) access)) {
      new IdentityBindings(member).revoke(grant, resumed);
    }
  }

  @Override
  public void forget(MemberName name) {
    var secret = HubRoll.secretOf(name);
    if (members().stream()
        .noneMatch(other -> other.at("/spec/kubeconfigSecretRef/name").asText().equals(secret))) {
      deleteIfJoined(HubRoll.LEASES, name.value());
      deleteIfJoined(ApiResource.SECRETS, secret);
    }
    hub.find(ApiRequest.delete(NOTES.object(fleet.value(), noteOf(name))));
  }

  private ObjectNode note(MemberName name, JsonNode member) {
    var ref = member.at("/spec/kubeconfigSecretRef");
    var cluster = HubRoll.clusterOf(member);
    var others =
        members().stream()
            .filter(other -> !other.at("/metadata/name").asText().equals(name.value()))
            .toList();
    // An identity that another member relies on is not ours to revoke.
    boolean isShared =
        others.stream()
            .anyMatch(other -> other.at("/spec/kubeconfigSecretRef/name").equals(ref.path("name")));
    var note =
        IdentityMarks.grant(fleet, member)
            .filter(_ -> !isShared)
            .map(grant -> IdentityMarks.marked(noteOf(name), grant))
            .orElseGet(Json::object);
    note.withObject("/metadata").put("name", noteOf(name));
    var data = note.putObject("data").put("member", name.value());
    ref.properties().forEach(field -> data.set("secret." + field.getKey(), field.getValue()));
    others.stream()
        .filter(
            other ->
                other.at("/spec/kubeconfigSecretRef").equals(ref)
                    || (cluster.isPresent() && HubRoll.clusterOf(other).equals(cluster)))
        .findFirst()
        .ifPresent(twin -> data.set("twin", twin.at("/metadata/name")));
    return note;
  }

  private Departure departure(MemberName name, JsonNode note) {
    var data = note.path("data");
    var secret = data.path("secret.name").asText();
    var contact =
        Contacts.through(
            Member.of(new MemberId(fleet, name), Labels.NONE),
            secret,
            hub.get(Secret.class, fleet.value(), secret),
            data.path("secret.key").textValue(),
            data.path("secret.context").textValue());
    return new Departure(
        contact,
        IdentityMarks.grant(fleet, note),
        Optional.ofNullable(data.path("twin").textValue()).map(MemberName::new),
        data.has("clean"));
  }

  private void deleteIfJoined(ApiResource resource, String name) {
    find(resource, name)
        .filter(object -> IdentityMarks.identity(fleet, object).isPresent())
        .ifPresent(
            object ->
                hub.find(
                    ApiRequest.delete(
                        resource.object(fleet.value(), name),
                        object.at("/metadata/uid").asText())));
  }

  private List<ObjectNode> members() {
    return Lister.read(hub, ListQuery.of(HubRoll.MEMBERS).in(fleet.value()), object -> object)
        .items();
  }

  private Optional<JsonNode> find(ApiResource resource, String name) {
    return hub.find(ApiRequest.get(resource.object(fleet.value(), name)));
  }
}
