package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.domain.access.signin.CodeGrant;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.access.signin.Provider;
import dev.fleetwarden.domain.access.signin.Rejection;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.access.signin.SignInRequest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** Turns a provider's word into a code, and a code into a token. */
public final class SignIn {
  private static final System.Logger LOG = System.getLogger(SignIn.class.getName());

  private final Providers providers;
  private final CodeStore codes;
  private final SessionStore sessions;
  private final SharedTokens sharedTokens;
  private final Duration lifetime;
  private final InstantSource clock;
  private final Throttle throttle = new Throttle();

  /** Guesses at one name take turns, so that a burst cannot outrun the count of its failures. */
  private final List<ReentrantLock> turns = Stream.generate(ReentrantLock::new).limit(8).toList();

  public SignIn(
      Providers providers,
      CodeStore codes,
      SessionStore sessions,
      SharedTokens sharedTokens,
      Duration lifetime,
      InstantSource clock) {
    this.providers = providers;
    this.codes = codes;
    this.sessions = sessions;
    this.sharedTokens = sharedTokens;
    this.lifetime = lifetime;
    this.clock = clock;
  }

  public Providers providers() {
    return providers;
  }

  public Attempt withPassword(SignInRequest request, String user, String password, String address) {
    Optional<Assertion> assertion;
    var turn = turns.get(Math.floorMod(user.hashCode(), turns.size()));
    turn.lock();
    try {
      var delay = throttle.delay(user, address, clock.instant());
      if (delay.isPositive()) {
        return new Attempt.TooSoon(delay);
      }
      assertion = providers.passwords().flatMap(passwords -> passwords.verify(user, password));
      if (assertion.isEmpty()) {
        throttle.failed(user, address, clock.instant());
        // Not the name: people type their password there.
        LOG.log(System.Logger.Level.INFO, "A sign-in from {0} failed", address);
        return new Attempt.Refused();
      }
      throttle.succeeded(user, address);
    } finally {
      turn.unlock();
    }
    return new Attempt.Granted(issueCode(request, assertion.get(), Provider.HTPASSWD));
  }

  /** Completes a visit to the external provider, and returns a code of our own. */
  public BearerToken afterRedirect(SignInRequest request, String code, String verifier)
      throws Rejection {
    var provider = providers.external().orElseThrow(() -> new Rejection("OIDC is not set up"));
    var assertion = provider.complete(code, verifier);
    var ours = issueCode(request, assertion, Provider.OIDC);
    assertion
        .sharedBy()
        .ifPresent(account -> sharedTokens.replace(account, assertion, ours, clock.instant()));
    return ours;
  }

  /** Any attempt spends the code. A second one also ends what the first bought (RFC 6749). */
  public Optional<Issued> redeem(
      BearerToken code, OAuthClient client, String redirect, String verifier) {
    var name = code.name();
    var taken = codes.take(name);
    if (taken.isEmpty()) {
      sessions.all().stream()
          .filter(session -> session.code().equals(name))
          .forEach(session -> sessions.remove(session.name()));
    }
    return taken.flatMap(grant -> exchange(grant, code, client, redirect, verifier));
  }

  /** For the hub's own pages, where a second attempt is a reload, and ends nothing. */
  public Optional<Issued> redeemInBrowser(
      BearerToken code, OAuthClient client, String redirect, String verifier) {
    return codes
        .take(code.name())
        .flatMap(grant -> exchange(grant, code, client, redirect, verifier));
  }

  private Optional<Issued> exchange(
      CodeGrant grant, BearerToken code, OAuthClient client, String redirect, String verifier) {
    return TokenCipher.open(grant.sealedAssertion(), code)
        .filter(_ -> grant.isRedeemable(client, redirect, verifier, clock.instant()))
        .map(word -> issueToken(grant, code, word));
  }

  private BearerToken issueCode(SignInRequest request, Assertion assertion, Provider provider) {
    var code = TokenCipher.newToken();
    var sealedAssertion = TokenCipher.seal(assertion, provider, code, clock.instant());
    codes.add(CodeGrant.issue(code.name(), request, sealedAssertion));
    return code;
  }

  private Issued issueToken(CodeGrant grant, BearerToken code, Assertion assertion) {
    var token = TokenCipher.newToken();
    var now = clock.instant();
    var sealed =
        TokenCipher.seal(
            assertion, grant.sealedAssertion().provider(), token, grant.sealedAssertion().given());
    var expiresAt = now.plus(lifetime);
    // A provider that cannot be asked again has said all that it will.
    if (assertion.evidence().isEmpty() && expiresAt.isAfter(sealed.trustedUntil())) {
      expiresAt = sealed.trustedUntil();
    }
    assertion.sharedBy().ifPresent(account -> sharedTokens.handOver(account, code, token, now));
    sessions.add(Session.begin(token.name(), grant.name(), sealed, expiresAt));
    LOG.log(
        System.Logger.Level.INFO,
        "{0} signed in through {1}",
        assertion.person().name(),
        grant.request().client().id());
    return new Issued(token, assertion.person(), Duration.between(now, expiresAt));
  }

  /** How a password fared. */
  public sealed interface Attempt {
    record Granted(BearerToken code) implements Attempt {}

    record Refused() implements Attempt {}

    /** Not looked at, after too many failures. */
    record TooSoon(Duration delay) implements Attempt {}
  }

  /** A new token. */
  public record Issued(BearerToken token, Person person, Duration lifetime) {}
}
