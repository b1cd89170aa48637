package dev.fleetwarden.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.kubeclient.resource.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/**
 * What {@code login} keeps for one hub.
 *
 * @param authority what signs the hub's certificate, in PEM
 * @param byBrowser whether the token came through a browser, and so can again
 */
record SavedSignIn(
    BearerToken token, Instant expiresAt, Optional<String> authority, boolean byBrowser) {

  /** A damaged file counts as none: signing in again replaces it. */
  static Optional<SavedSignIn> read(Path file) {
    return SecretFiles.read(file).flatMap(SavedSignIn::parse);
  }

  private static Optional<SavedSignIn> parse(byte[] text) {
    try {
      var json = Json.MAPPER.readTree(text);
      var expiresAt = Instant.parse(json.path("expiresAt").asText());
      var authority = Optional.ofNullable(json.path("authority").textValue());
      return BearerToken.parse(json.path("token").asText())
          .map(
              token ->
                  new SavedSignIn(token, expiresAt, authority, json.path("byBrowser").asBoolean()));
    } catch (IOException | DateTimeParseException _) {
      return Optional.empty();
    }
  }

  void write(Path file) {
    var json =
        Json.object()
            .put("token", token.value())
            .put("expiresAt", expiresAt.toString())
            .put("byBrowser", byBrowser);
    authority.ifPresent(pem -> json.put("authority", pem));
    SecretFiles.write(file, json.toString().getBytes(UTF_8));
  }
}
