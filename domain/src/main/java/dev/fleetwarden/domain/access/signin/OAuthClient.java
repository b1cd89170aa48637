package dev.fleetwarden.domain.access.signin;

import dev.fleetwarden.domain.access.gateway.PublicUrl;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** The programs that may ask for a sign-in. All are public clients, and all must use PKCE. */
public enum OAuthClient {
  CONSOLE("openshift-web-console", "/console/callback"),
  BROWSER("openshift-browser-client", "/oauth/token/display"),
  CHALLENGING("openshift-challenging-client", "/oauth/token/implicit"),
  CLI("openshift-cli-client", "/callback");

  /** A command line listens on whichever port is free (RFC 8252). */
  private static final Pattern LOOPBACK =
      Pattern.compile("http://(127\\.0\\.0\\.1|\\[::1])(:[1-9]\\d{0,4})?/callback");

  private final String id;
  private final String path;

  OAuthClient(String id, String path) {
    this.id = id;
    this.path = path;
  }

  public static Optional<OAuthClient> withId(String id) {
    return Arrays.stream(values()).filter(client -> client.id.equals(id)).findFirst();
  }

  public String id() {
    return id;
  }

  /** The one address to which codes go; the command-line client may add a port. */
  public String redirect(PublicUrl hub) {
    return this == CLI ? "http://127.0.0.1" + path : hub.at(path);
  }

  public boolean accepts(String redirect, PublicUrl hub) {
    return this == CLI ? LOOPBACK.matcher(redirect).matches() : redirect.equals(redirect(hub));
  }
}
