package dev.fleetwarden.member.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.domain.delivery.object.Manifest;
import dev.fleetwarden.domain.delivery.object.Metadata;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.delivery.object.Write;
import dev.fleetwarden.kubeclient.resource.ApiResource;
import dev.fleetwarden.kubeclient.resource.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class CreateBodiesTest {
  private static final ObjectKey KEY =
      ObjectKey.of(new ResourceKind("example.com", "Palette", "v1"), "warm");

  @Test
  void membersThatAreSentTheSameObjectShareItsBytes() {
    assertThat(body("v1", "ours", "red")).isSameAs(body("v1", "ours", "red"));
  }

  @Test
  void aMemberNeverGetsWhatAnotherWasSentUnderThatName() throws IOException {
    body("v1", "ours", "red");

    assertThat(sent("v1", "ours", "pink").path("shade").asText()).isEqualTo("pink");
    assertThat(sent("v1", "theirs", "pink").at("/metadata/annotations/owner").asText())
        .isEqualTo("theirs");
    assertThat(sent("v1beta1", "theirs", "pink").path("apiVersion").asText())
        .isEqualTo("example.com/v1beta1");
  }

  private static JsonNode sent(String version, String owner, String shade) throws IOException {
    return Json.parse(body(version, owner, shade));
  }

  private static byte[] body(String version, String owner, String shade) {
    return CreateBodies.of(
        new Write.Create(
            KEY,
            Metadata.NONE.withAnnotation("owner", owner),
            new Manifest(Tree.Mapping.EMPTY.with("shade", new Tree.Text(shade)))),
        new ApiResource("example.com", version, "palettes", false));
  }
}
