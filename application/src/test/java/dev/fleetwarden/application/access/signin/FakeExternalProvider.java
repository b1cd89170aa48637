package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.AccountId;
import dev.fleetwarden.domain.access.signin.Pkce;
import dev.fleetwarden.domain.access.signin.Rejection;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Like a real one, it takes a code or a refresh token only once. */
public final class FakeExternalProvider extends FakeRemote implements ExternalProvider {
  private record Visit(String account, Pkce proof) {}

  private final Map<String, Person> accounts = new ConcurrentHashMap<>();
  private final Map<String, Visit> codes = new ConcurrentHashMap<>();
  private final Map<String, String> refreshTokens = new ConcurrentHashMap<>();

  private volatile boolean oneTokenForAUser;
  private volatile boolean failsAfterRotating;

  /** As Dex does. */
  void keepOneTokenForAUser() {
    oneTokenForAUser = true;
  }

  void setFailsAfterRotating(boolean fails) {
    failsAfterRotating = fails;
  }

  /** The person signs in at the page, and comes back with this code. */
  public String visit(URI page, Person person) {
    var code = UUID.randomUUID().toString();
    accounts.put(person.name(), person);
    codes.put(code, new Visit(person.name(), new Pkce(page.getFragment())));
    return code;
  }

  public void change(String account, Person person) {
    accounts.put(account, person);
  }

  public void remove(String account) {
    accounts.remove(account);
  }

  @Override
  public URI signInPage(String state, String verifier, Set<ExternalProvider.Option> options) {
    return URI.create(
        "https://provider.invalid/?state=" + state + "#" + Pkce.of(verifier).challenge());
  }

  @Override
  public Assertion complete(String code, String verifier) throws Rejection {
    return call(
            "complete",
            () ->
                Optional.ofNullable(codes.remove(code))
                    .filter(visit -> visit.proof().isMetBy(verifier))
                    .flatMap(visit -> vouchFor(visit.account())))
        .orElseThrow(() -> new Rejection("invalid_grant"));
  }

  @Override
  public Confirmation confirm(Assertion earlier) {
    return call(
        "confirm",
        () ->
            Optional.ofNullable(refreshTokens.remove(earlier.evidence()))
                .flatMap(this::vouchFor)
                .filter(word -> word.person().name().equals(earlier.person().name()))
                .<Confirmation>map(
                    word ->
                        failsAfterRotating
                            ? new Confirmation.Unfinished(
                                new Assertion(earlier.person(), word.evidence(), word.sharedBy()),
                                "no userinfo")
                            : new Confirmation.Confirmed(word))
                .orElse(new Confirmation.Ended("invalid_grant")));
  }

  private Optional<Assertion> vouchFor(String account) {
    if (oneTokenForAUser) {
      refreshTokens.values().removeIf(account::equals);
    }
    var token = "refresh " + UUID.randomUUID();
    refreshTokens.put(token, account);
    var sharedBy = Optional.of(AccountId.of("fake", account)).filter(_ -> oneTokenForAUser);
    return Optional.ofNullable(accounts.get(account))
        .map(person -> new Assertion(person, token, sharedBy));
  }
}
