package dev.fleetwarden.domain.access.signin;

import java.util.Locale;

/** Who vouches for a person. */
public enum Provider {
  /** Asked again on every request, which costs nothing. */
  HTPASSWD,
  /** Asked again every few minutes. */
  OIDC;

  /** As it stands in addresses and in stored sign-ins. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
