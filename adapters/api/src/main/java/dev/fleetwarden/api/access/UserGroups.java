package dev.fleetwarden.api.access;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.domain.access.UserGroup;
import java.util.HashSet;

/** From the UserGroup kind to the domain's group. */
public final class UserGroups {
  private UserGroups() {}

  /** Throws {@link InvalidSpecException}. */
  public static UserGroup toGroup(UserGroupResource resource) {
    var spec = Api.required(resource.getSpec(), "spec");
    var users = new HashSet<String>();
    Api.required(spec.users(), "spec.users")
        .forEach(user -> users.add(requireNonNullElse(user, "")));
    return new UserGroup(
        Api.fleetOf(resource),
        resource.getMetadata().getName(),
        users,
        Boolean.TRUE.equals(spec.suspend()));
  }
}
