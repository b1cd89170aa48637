package dev.fleetwarden.domain.access.signin;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * What a provider told of a person in one exchange.
 *
 * @param complete whether both the ID token and userinfo had their say. Providers leave out a claim
 *     that is empty, so only then does a missing claim mean an empty one
 */
public record Claims(Map<String, Object> values, boolean complete) {
  /** A refresh may bring none. */
  public static final Claims NO_ID_TOKEN = new Claims(Map.of(), false);

  public Claims {
    values =
        values.entrySet().stream()
            .filter(claim -> claim.getValue() != null)
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public static Claims ofIdToken(Map<String, Object> values) {
    return new Claims(values, true);
  }

  /** Where both have a claim, the ID token's counts. */
  public Claims withUserInfo(Map<String, Object> userInfo) throws Rejection {
    if (has("sub") && !Objects.equals(values.get("sub"), userInfo.get("sub"))) {
      throw new Rejection("userinfo is about someone else");
    }
    var all = new HashMap<>(userInfo);
    all.putAll(values);
    return new Claims(all, complete);
  }

  public Claims withUserInfoRefused() {
    return new Claims(values, false);
  }

  boolean has(String claim) {
    return values.containsKey(claim);
  }
}
