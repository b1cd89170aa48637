package dev.fleetwarden.hub.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.signin.AccountId;
import dev.fleetwarden.domain.access.signin.CodeGrant;
import dev.fleetwarden.domain.access.signin.OAuthClient;
import dev.fleetwarden.domain.access.signin.Pkce;
import dev.fleetwarden.domain.access.signin.Provider;
import dev.fleetwarden.domain.access.signin.SealedAssertion;
import dev.fleetwarden.domain.access.signin.Session;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken;
import dev.fleetwarden.domain.access.signin.SharedRefreshToken.Copy;
import dev.fleetwarden.domain.access.signin.SignInRequest;
import dev.fleetwarden.domain.access.signin.TokenName;
import dev.fleetwarden.kubeclient.resource.SecretValues;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How sign-ins and codes are stored. Running sign-ins outlive an upgrade, so keys are only added.
 */
final class SignInSecrets {
  static final String SESSION = "fleetwarden.dev/session";
  static final String CODE = "fleetwarden.dev/authorization-code";
  static final String SHARED_TOKEN = "fleetwarden.dev/refresh-token";

  private static final Logger LOG = LoggerFactory.getLogger(SignInSecrets.class);

  private SignInSecrets() {}

  static String sessionName(TokenName name) {
    return "session-" + name.hex();
  }

  static String codeName(TokenName name) {
    return "code-" + name.hex();
  }

  static String sharedTokenName(AccountId account) {
    return "refresh-token-" + account.hex();
  }

  static Secret write(SharedRefreshToken shared) {
    var fields = fields(shared.person(), shared.given());
    fields.put("account", shared.account().hex());
    fields.put("recheckClaimedUntil", shared.recheckClaimedUntil().toString());
    fields.put(
        "copies",
        shared.copies().stream().map(SignInSecrets::line).collect(Collectors.joining("\n")));
    return secret(SHARED_TOKEN, sharedTokenName(shared.account()), fields);
  }

  static Secret write(Session session) {
    var fields = fields(session.name(), session.sealedAssertion(), session.expiresAt());
    fields.put("code", session.code().value());
    fields.put("recheckClaimedUntil", session.recheckClaimedUntil().toString());
    return secret(SESSION, sessionName(session.name()), fields);
  }

  static Secret write(CodeGrant grant) {
    var fields = fields(grant.name(), grant.sealedAssertion(), grant.expiresAt());
    fields.put("client", grant.request().client().id());
    fields.put("redirect", grant.request().redirect());
    fields.put("challenge", grant.request().proof().challenge());
    return secret(CODE, codeName(grant.name()), fields);
  }

  static Optional<Session> session(Secret secret) {
    return read(
            secret,
            SESSION,
            field ->
                new Session(
                    new TokenName(field.apply("name")),
                    new TokenName(field.apply("code")),
                    sealedAssertion(field),
                    Instant.parse(field.apply("expiresAt")),
                    Instant.parse(field.apply("recheckClaimedUntil"))))
        .filter(session -> sessionName(session.name()).equals(secret.getMetadata().getName()));
  }

  static Optional<CodeGrant> code(Secret secret) {
    return read(
        secret,
        CODE,
        field ->
            new CodeGrant(
                new TokenName(field.apply("name")),
                new SignInRequest(
                    OAuthClient.withId(field.apply("client")).orElseThrow(),
                    field.apply("redirect"),
                    new Pkce(field.apply("challenge"))),
                sealedAssertion(field),
                Instant.parse(field.apply("expiresAt"))));
  }

  static Optional<SharedRefreshToken> sharedToken(Secret secret) {
    return read(
            secret,
            SHARED_TOKEN,
            field ->
                new SharedRefreshToken(
                    new AccountId(field.apply("account")),
                    person(field),
                    Instant.parse(field.apply("checkedAt")),
                    Instant.parse(field.apply("recheckClaimedUntil")),
                    field.apply("copies").lines().map(SignInSecrets::copy).toList()))
        .filter(shared -> sharedTokenName(shared.account()).equals(secret.getMetadata().getName()));
  }

  private static String line(Copy copy) {
    return String.join(
        " ",
        copy.holder().value(),
        copy.since().toString(),
        copy.publicKey(),
        copy.sealedPrivateKey(),
        copy.sealed());
  }

  private static Copy copy(String line) {
    var words = line.split(" ", -1);
    return new Copy(new TokenName(words[0]), Instant.parse(words[1]), words[2], words[3], words[4]);
  }

  private static Map<String, String> fields(Person person, Instant given) {
    var fields = new HashMap<String, String>();
    fields.put("user", person.name());
    fields.put("groups", String.join("\n", person.groups()));
    fields.put("checkedAt", given.toString());
    return fields;
  }

  private static Map<String, String> fields(
      TokenName name, SealedAssertion sealedAssertion, Instant expiresAt) {
    var fields = fields(sealedAssertion.person(), sealedAssertion.given());
    fields.put("name", name.value());
    fields.put("provider", sealedAssertion.provider().id());
    fields.put("evidence", sealedAssertion.sealedEvidence());
    fields.put("expiresAt", expiresAt.toString());
    sealedAssertion.sharedBy().ifPresent(account -> fields.put("account", account.hex()));
    return fields;
  }

  private static Person person(UnaryOperator<String> field) {
    return new Person(
        field.apply("user"), field.apply("groups").lines().collect(Collectors.toSet()));
  }

  private static SealedAssertion sealedAssertion(UnaryOperator<String> field) {
    return new SealedAssertion(
        person(field),
        Provider.valueOf(field.apply("provider").toUpperCase(Locale.ROOT)),
        field.apply("evidence"),
        Instant.parse(field.apply("checkedAt")),
        Optional.of(field.apply("account")).filter(hex -> !hex.isEmpty()).map(AccountId::new));
  }

  private static Secret secret(String type, String name, Map<String, String> fields) {
    fields.replaceAll((_, text) -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
    return new SecretBuilder()
        .withType(type)
        .withNewMetadata()
        .withName(name)
        .addToLabels("app.kubernetes.io/managed-by", "fleetwarden")
        .endMetadata()
        .withData(fields)
        .build();
  }

  /** A Secret that is damaged, or on its way out, signs nobody in. */
  private static <T> Optional<T> read(
      Secret secret, String type, Function<UnaryOperator<String>, T> reader) {
    if (!type.equals(secret.getType()) || secret.isMarkedForDeletion()) {
      return Optional.empty();
    }
    try {
      var values = SecretValues.of(secret);
      return Optional.of(reader.apply(key -> values.getOrDefault(key, "")));
    } catch (RuntimeException _) {
      LOG.warn("The Secret {} is damaged, and is ignored", secret.getMetadata().getName());
      return Optional.empty();
    }
  }
}
