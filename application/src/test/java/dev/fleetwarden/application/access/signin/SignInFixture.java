package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.access.signin.Pkce;
import dev.fleetwarden.domain.access.signin.Rejection;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.access.signin.SignInRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/** Sign-in on fakes, with a clock that moves only when told to. */
public abstract class SignInFixture {
  protected static final String PASSWORD = "correct horse";
  protected static final String VERIFIER = "v".repeat(43);
  protected static final String ADDRESS = "192.0.2.1";
  protected static final Duration LIFETIME = Duration.ofHours(24);
  protected static final SignInRequest REQUEST =
      new SignInRequest(OAuthClient.CLI, "http://127.0.0.1:1/callback", Pkce.of(VERIFIER));

  private final AtomicReference<Instant> now = new AtomicReference<>(StoredSignIns.NOW);

  protected final InstantSource clock = now::get;
  protected final FakeSessions sessions = new FakeSessions();
  protected final FakeSharedTokens sharedStore = new FakeSharedTokens();
  protected final SharedTokens sharedTokens = new SharedTokens(sharedStore, sessions);
  protected final FakeCodes codes = new FakeCodes();
  protected final FakePasswords passwords = new FakePasswords();
  protected final FakeExternalProvider external = new FakeExternalProvider();
  protected final Providers providers =
      new Providers(Optional.of(passwords), Optional.of(external));
  protected final SignIn signIn =
      new SignIn(providers, codes, sessions, sharedTokens, LIFETIME, clock);
  protected final SignOut signOut = new SignOut(sessions, codes);
  protected final Authenticator authenticator = replica();

  protected final Authenticator replica() {
    return new Authenticator(sessions, sharedTokens, providers, clock);
  }

  protected void advance(Duration time) {
    now.updateAndGet(before -> before.plus(time));
  }

  protected SignIn.Attempt attempt(String user, String password) {
    return signIn.withPassword(REQUEST, user, password, ADDRESS);
  }

  protected BearerToken code(String user) {
    passwords.set(user, PASSWORD);
    return ((SignIn.Attempt.Granted) attempt(user, PASSWORD)).code();
  }

  protected Optional<SignIn.Issued> redeem(BearerToken code) {
    return signIn.redeem(code, REQUEST.client(), REQUEST.redirect(), VERIFIER);
  }

  protected BearerToken token(String user) {
    return redeem(code(user)).orElseThrow().token();
  }

  /** By way of the external provider. */
  protected BearerToken token(Person person) {
    return redeem(code(person)).orElseThrow().token();
  }

  protected BearerToken code(Person person) {
    var theirs = external.visit(external.signInPage("state", VERIFIER, Set.of()), person);
    try {
      return signIn.afterRedirect(REQUEST, theirs, VERIFIER);
    } catch (Rejection e) {
      throw new AssertionError(e);
    }
  }

  protected Optional<Person> owner(BearerToken token) {
    return authenticator.authenticate(token).map(Session::person);
  }

  /** Of the right form, and never issued. */
  protected static BearerToken unknownToken() {
    return TokenCipher.newToken();
  }

  protected static Person person(String name, String... groups) {
    return new Person(name, Set.of(groups));
  }
}
