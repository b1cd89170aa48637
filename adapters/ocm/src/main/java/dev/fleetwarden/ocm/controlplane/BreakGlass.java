package dev.fleetwarden.ocm.controlplane;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.application.controlplane.ActionFailed;
import dev.fleetwarden.application.controlplane.AdminAccess;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Admin certificates for clusters with external sign-in. No call waits for one to be issued. */
final class BreakGlass {
  private static final Duration LIFETIME = Duration.ofHours(24);

  private final InstantSource clock;
  private final Map<String, Order> orders = new ConcurrentHashMap<>();

  /** The id is empty until OCM's reply has been seen. */
  private record Order(String user, Instant expiresAt, String id) {}

  BreakGlass(InstantSource clock) {
    this.clock = clock;
  }

  Optional<AdminAccess> obtain(OcmSession ocm, String cluster) {
    var path = OcmSession.clusterPath(cluster, "break_glass_credentials");
    var order = placeOrder(ocm, cluster, path);
    var reply = ocm.send("GET", path + "/" + Wire.encode(order.id()), null);
    if (reply.status() == 404) {
      orders.remove(cluster);
    }
    var credential = reply.orThrow();
    var status = Trees.text(credential, "/status");
    var kubeconfig = Trees.text(credential, "/kubeconfig");
    if (status.equals("created") || (status.equals("issued") && kubeconfig.isBlank())) {
      return Optional.empty();
    }
    orders.remove(cluster);
    if (!status.equals("issued")) {
      throw ActionFailed.unreachable("OCM's break-glass credential is " + status);
    }
    return Optional.of(new AdminAccess(kubeconfig, expiry(credential).orElse(order.expiresAt())));
  }

  private Order placeOrder(OcmSession ocm, String cluster, String path) {
    var now = clock.instant();
    orders.values().removeIf(order -> now.isAfter(order.expiresAt()));
    var earlier = orders.get(cluster);
    if (earlier != null && !earlier.id().isEmpty()) {
      return earlier;
    }
    var order =
        earlier != null
            ? earlier
            : new Order(
                "capi-admin-" + UUID.randomUUID().toString().substring(0, 5),
                now.plus(LIFETIME).truncatedTo(ChronoUnit.SECONDS),
                "");
    orders.put(cluster, order);
    // If an earlier reply was lost, the credential may exist.
    var placed =
        (earlier == null ? Stream.<JsonNode>empty() : ocm.list(path).stream())
            .filter(item -> Trees.text(item, "/username").equals(order.user()))
            .findFirst()
            .orElseGet(
                () ->
                    ocm.post(
                        path,
                        Trees.of("BreakGlassCredential")
                            .set("/username", order.user())
                            .set("/expiration_timestamp", order.expiresAt().toString())
                            .build()));
    var confirmed = new Order(order.user(), order.expiresAt(), Trees.text(placed, "/id"));
    orders.put(cluster, confirmed);
    return confirmed;
  }

  private static Optional<Instant> expiry(JsonNode credential) {
    try {
      return Optional.of(Instant.parse(Trees.text(credential, "/expiration_timestamp")));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
