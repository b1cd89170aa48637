package dev.fleetwarden.domain.access.signin;

import java.util.Set;

/** An OAuth error from a provider, as one line that is fit for a log. */
public record ProviderError(String code, String description) {
  private static final int MAX_LENGTH = 400;

  /** Keycloak calls a wrong secret {@code unauthorized_client}. The last two are Google's. */
  private static final Set<String> ABOUT_THE_HUB =
      Set.of(
          "invalid_client",
          "unauthorized_client",
          "unsupported_grant_type",
          "disabled_client",
          "deleted_client");

  /** With no code, it is the page of something that stands before the provider. */
  private static final Set<String> PASSING = Set.of("", "server_error", "temporarily_unavailable");

  public ProviderError {
    code = oneLine(code);
    description = oneLine(description);
  }

  /**
   * Only such an error ends a sign-in. It is any that is not known to be another's fault: Dex calls
   * a revoked token {@code invalid_request}, and Entra ID has several words for "sign in again".
   */
  public boolean isAboutTheUser() {
    return !isAboutTheHub() && !PASSING.contains(code);
  }

  public boolean isAboutTheHub() {
    return ABOUT_THE_HUB.contains(code);
  }

  /** How Keycloak refuses {@code offline_access} to a user, and to a client. */
  public boolean mayBeAboutOfflineAccess() {
    return code.equals("not_allowed") || code.equals("invalid_scope");
  }

  private static String oneLine(String text) {
    var line = text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip();
    return line.length() > MAX_LENGTH ? line.substring(0, MAX_LENGTH) + "…" : line;
  }

  @Override
  public String toString() {
    return description.isEmpty() ? code : code + " (" + description + ")";
  }
}
