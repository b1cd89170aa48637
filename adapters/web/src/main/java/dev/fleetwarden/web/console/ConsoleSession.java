package dev.fleetwarden.web.console;

import dev.fleetwarden.application.access.signin.Authenticator;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.web.http.Cookie;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.WebRequest;
import java.util.Optional;

/** The browser's sign-in, which only the console's own paths read. */
public record ConsoleSession(Authenticator authenticator) {
  static final Cookie COOKIE = new Cookie("session");

  public static Optional<BearerToken> token(WebRequest call) {
    return COOKIE.in(call).flatMap(BearerToken::parse);
  }

  Optional<Session> find(WebRequest call) {
    return token(call).flatMap(authenticator::authenticate);
  }

  /** Nothing either if it cannot be known whether the sign-in stands. */
  Optional<Session> confirmed(WebRequest call) {
    try {
      return find(call);
    } catch (Unavailable _) {
      return Optional.empty();
    }
  }

  Session require(WebRequest call) {
    return find(call).orElseThrow(() -> new Refusal(401, "You are signed out"));
  }
}
