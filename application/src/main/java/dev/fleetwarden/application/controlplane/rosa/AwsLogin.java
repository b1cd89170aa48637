package dev.fleetwarden.application.controlplane.rosa;

import dev.fleetwarden.domain.controlplane.rosa.AwsIdentity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A way to AWS credentials: keys, or else the operator's own, and then each role in turn. */
public record AwsLogin(Optional<AccessKeys> keys, List<AwsIdentity.Role> roles) {
  public AwsLogin {
    roles = List.copyOf(roles);
  }

  /** The session token is empty for a user's long-lived keys. */
  public record AccessKeys(String id, String secret, String sessionToken) {
    @Override
    public String toString() {
      return "AccessKeys[]";
    }
  }

  AwsLogin then(AwsIdentity.Role role) {
    return new AwsLogin(keys, Stream.concat(roles.stream(), Stream.of(role)).toList());
  }
}
