package dev.fleetwarden.application.backup;

import static dev.fleetwarden.application.backup.TestObjects.FLEET;
import static dev.fleetwarden.application.backup.TestObjects.text;

import dev.fleetwarden.application.cluster.ClusterAccess;
import dev.fleetwarden.application.delivery.registry.CredentialException;
import dev.fleetwarden.application.delivery.registry.KubeconfigLocation;
import dev.fleetwarden.application.delivery.registry.ResolvedMember;
import dev.fleetwarden.domain.backup.FleetObject;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.fleet.ConnectionState;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.label.Labels;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A Secret's value is a word that stands for a kubeconfig, or the time when a certificate ends. */
final class FakeCredentialReader implements CredentialReader {
  private final Map<String, ClusterAccess> kubeconfigs = new HashMap<>();

  void define(ClusterAccess access, String... words) {
    for (var word : words) {
      kubeconfigs.put(word, access);
    }
  }

  @Override
  public ResolvedMember resolve(FleetObject object, Optional<FleetObject> secret) {
    boolean suspended =
        object.fields().at("spec", "suspend").equals(Optional.of(new Tree.Flag(true)));
    var member =
        new Member(
            MemberId.of(FLEET.value(), object.name()),
            Labels.NONE,
            Instant.EPOCH,
            suspended ? Set.of(Member.Feature.SUSPENDED) : Set.of(),
            Optional.empty());
    return new KubeconfigLocation(text(object, "spec kubeconfigSecretRef name"), null, null)
        .resolve(member, _ -> secret.map(this::kubeconfigIn));
  }

  @Override
  public Optional<Instant> expiryOf(FleetObject lease, FleetObject secret) {
    try {
      return Optional.of(Instant.parse(text(secret, "data value")));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  private ClusterAccess kubeconfigIn(FleetObject secret) {
    return Optional.ofNullable(kubeconfigs.get(text(secret, "data value")))
        .orElseThrow(Invalid::new);
  }

  private static final class Invalid extends CredentialException {
    private static final long serialVersionUID = 1;

    Invalid() {
      super(ConnectionState.Cause.INVALID_KUBECONFIG, "it is no kubeconfig");
    }
  }
}
