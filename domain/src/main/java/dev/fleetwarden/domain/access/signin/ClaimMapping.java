package dev.fleetwarden.domain.access.signin;

import dev.fleetwarden.domain.access.Person;
import java.util.List;
import java.util.Map;

/** Which claims name a person and their groups, and the prefix that both get. */
public record ClaimMapping(String userClaim, String groupsClaim, String prefix) {
  private static final String VERIFIED = "email_verified";

  /** Some providers keep their ID tokens thin, and tell the rest on request. */
  public boolean needsUserInfo(Claims claims) {
    return !claims.has(userClaim)
        || !claims.has(groupsClaim)
        || (byEmail() && !claims.has(VERIFIED));
  }

  /** Who signs in. */
  public Person personIn(Claims claims) throws Rejection {
    return person(name(claims), groups(claims));
  }

  /** What has become of {@code earlier}, whose refresh token the provider has just honoured. */
  public Person personIn(Claims claims, Person earlier) throws Rejection {
    var groups = groups(claims);
    // To keep them would outlast a removal, and to drop them would take rights away in silence.
    if (!claims.has(groupsClaim) && !claims.complete() && !earlier.groups().isEmpty()) {
      throw new Rejection("the provider's refresh did not tell the claim " + groupsClaim);
    }
    if (claims.has(userClaim) && !name(claims).equals(earlier.name())) {
      throw new Rejection("the user's name has changed");
    }
    return person(earlier.name(), groups);
  }

  private String name(Claims claims) throws Rejection {
    if (!(claims.values().get(userClaim) instanceof String name) || name.isEmpty()) {
      throw new Rejection("the provider gave no text in the claim " + userClaim);
    }
    // As in Kubernetes: anyone can type another's address into a profile.
    if (byEmail() && !String.valueOf(claims.values().getOrDefault(VERIFIED, true)).equals("true")) {
      throw new Rejection("the e-mail address is not verified");
    }
    return prefix + name;
  }

  private List<String> groups(Claims claims) throws Rejection {
    List<?> groups =
        switch (claims.values().get(groupsClaim)) {
          case List<?> many -> many;
          case String one -> List.of(one);
          case null -> List.of();
          default ->
              throw new Rejection("the claim " + groupsClaim + " is neither text nor a list");
        };
    if (!claims.has(groupsClaim) && hasOverage(claims)) {
      throw new Rejection(
          "the user is in too many groups for the provider to list. An administrator can have it"
              + " send only the groups that are assigned to the application");
    }
    return groups.stream().filter(String.class::isInstance).map(group -> prefix + group).toList();
  }

  /** Entra ID's two ways to say that there are groups, and that it has left them out. */
  private boolean hasOverage(Claims claims) {
    return (claims.values().get("_claim_names") instanceof Map<?, ?> elsewhere
            && elsewhere.containsKey(groupsClaim))
        || (groupsClaim.equals("groups")
            && String.valueOf(claims.values().get("hasgroups")).equals("true"));
  }

  private boolean byEmail() {
    return userClaim.equals("email");
  }

  private static Person person(String name, List<String> groups) throws Rejection {
    return Person.asserted(name, groups)
        .orElseThrow(() -> new Rejection("the user name is reserved or malformed"));
  }
}
