package dev.fleetwarden.member.delivery;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The bodies of creates. Most members are sent the same ones, so the latest are kept. */
final class CreateBodies {
  private static final int KEPT_BYTES = 1 << 20;

  /** By key alone, since hashing a whole object would cost a good part of encoding it. */
  private static final Cache<ObjectKey, Body> LATEST =
      CacheBuilder.newBuilder()
          .maximumWeight(KEPT_BYTES)
          .weigher((ObjectKey _, Body body) -> body.text.length)
          .build();

  private CreateBodies() {}

  static byte[] of(Write.Create create, ApiResource resource) {
    var body = LATEST.getIfPresent(create.key());
    if (body == null || !body.create.equals(create) || !body.resource.equals(resource)) {
      body = new Body(create, resource);
      LATEST.put(create.key(), body);
    }
    return body.text;
  }

  private static ObjectNode object(Write.Create create, ApiResource resource) {
    var object =
        Json.manifest(resource.apiVersion(), create.key().kind().kind(), create.key().name());
    object
        .withObjectProperty("metadata")
        .putPOJO("labels", create.metadata().labels().entries())
        .putPOJO("annotations", create.metadata().keptAnnotations());
    return object.setAll(ObjectCodec.fields(create.content()));
  }

  private static final class Body {
    final Write.Create create;
    final ApiResource resource;
    final byte[] text;

    Body(Write.Create create, ApiResource resource) {
      this.create = create;
      this.resource = resource;
      try {
        text = Json.bytes(object(create, resource));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
