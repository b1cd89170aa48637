package dev.fleetwarden.hub.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.hash.Hashing;
import dev.fleetwarden.api.request.AccessRequestResource;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.resource.SecretValues;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.ListQuery;
import dev.fleetwarden.kubeclient.watch.WatchCache;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/**
 * Signs what the hub writes of a request, with a key in the system namespace that all replicas
 * share. The signature covers the UID, which no restore keeps.
 */
final class RequestSigner {
  static final String SECRET = "fleetwarden-request-key";

  private static final String FIELD = "key";
  private static final int KEY_BYTES = 32;

  /** Stored signatures outlive releases, so the order of fields must not be a library's choice. */
  private static final ObjectWriter CANONICAL =
      Json.MAPPER.writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

  private final KubeConnection hub;
  private final String namespace;
  private final WatchCache<Secret> keys;

  RequestSigner(WatchCaches caches, String namespace) {
    this.hub = caches.connection().unfenced();
    this.namespace = namespace;
    var query = ListQuery.of(ApiResource.SECRETS).in(namespace).fields("metadata.name=" + SECRET);
    this.keys = caches.of(Secret.class, query);
  }

  /** Made on first use. If it is lost, every request that it signed becomes history. */
  String key() {
    var secret = keys.get(namespace, SECRET).orElseGet(this::readOrCreate);
    return SecretValues.text(secret, FIELD)
        .orElseThrow(
            () ->
                new Unavailable(
                    "The Secret %s/%s has no key; delete it".formatted(namespace, SECRET)));
  }

  /** Of all but the signature, the counts and the conditions, none of which can grant anything. */
  static String sign(String key, AccessRequestResource resource) {
    var metadata = resource.getMetadata();
    var status = resource.getStatus();
    var signed =
        Arrays.asList(
            metadata.getUid(),
            metadata.getNamespace(),
            metadata.getName(),
            resource.getSpec(),
            status.state(),
            status.expiresAt(),
            status.history());
    try {
      var text = CANONICAL.writeValueAsBytes(Json.MAPPER.convertValue(signed, Object.class));
      return Hashing.hmacSha256(key.getBytes(UTF_8)).hashBytes(text).toString();
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean verifies(String key, AccessRequestResource resource) {
    var status = resource.getStatus();
    return status != null
        && status.signature() != null
        && MessageDigest.isEqual(
            status.signature().getBytes(UTF_8), sign(key, resource).getBytes(UTF_8));
  }

  private Secret readOrCreate() {
    var secret =
        read()
            .or(() -> ApiFailures.unlessRefused(() -> hub.client().resource(fresh()).create(), 409))
            .or(this::read)
            .orElseThrow(() -> new Unavailable("The key of requests keeps being deleted"));
    keys.wrote(secret);
    return secret;
  }

  private Optional<Secret> read() {
    return hub.client().get(Secret.class, namespace, SECRET);
  }

  private Secret fresh() {
    var entropy = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(entropy);
    var secret = ObjectName.named(new Secret(), namespace, SECRET);
    secret.setType("fleetwarden.dev/request-key");
    secret.setImmutable(true);
    secret.setStringData(Map.of(FIELD, HexFormat.of().formatHex(entropy)));
    return secret;
  }
}
