package dev.fleetwarden.kubeclient.resource;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MergePatchTest {
  @Test
  void theLastFinalizerGoesAsAnEmptyListForOneVersion() {
    var object =
        new ConfigMapBuilder().withNewMetadata().withResourceVersion("7").endMetadata().build();

    assertThat(sent(MergePatch.ofFinalizers(object, Stream.empty())))
        .isEqualTo("{'metadata':{'resourceVersion':'7','finalizers':[]}}");
  }

  @Test
  void aNullOrAnEmptyListInsideAPartIsSent() {
    record Spec(Integer replicas, List<String> ids) {}
    var metadata = new MergePatch.Metadata(null, Collections.singletonMap("old", null), null);

    assertThat(sent(new MergePatch(metadata, new Spec(null, List.of()), null)))
        .isEqualTo("{'metadata':{'annotations':{'old':null}},'spec':{'replicas':null,'ids':[]}}");
  }

  private static String sent(MergePatch patch) {
    return Json.MAPPER.valueToTree(patch).toString().replace('"', '\'');
  }
}
