package dev.fleetwarden.platform.controlplane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.api.delivery.Intents;
import dev.fleetwarden.domain.controlplane.ControlPlane;
import dev.fleetwarden.domain.controlplane.ControlPlane.Wish;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import org.junit.jupiter.api.Test;

class ControlPlanesTest {
  @Test
  void aDoubtfulWordKeepsTheCluster() {
    assertThat(deletedWith(ControlPlane.DELETION_PROTECTION, "yes")).isEqualTo(Wish.PROTECT);
    assertThat(deletedWith(ControlPlane.DELETION_PROTECTION, "false")).isEqualTo(Wish.DELETE);
  }

  @Test
  void aDoubtfulWordForcesNothing() {
    assertThat(deletedWith(Intents.FORCE_DELETE, "yes")).isEqualTo(Wish.DELETE);
    assertThat(deletedWith(Intents.FORCE_DELETE, "true")).isEqualTo(Wish.FORCE_DELETE);
  }

  private static Wish deletedWith(String annotation, String word) {
    var object = new ConfigMap();
    object.setMetadata(
        new ObjectMetaBuilder()
            .withDeletionTimestamp("2026-01-01T00:00:00Z")
            .addToAnnotations(annotation, word)
            .build());
    return ControlPlanes.wishOf(object, ControlPlanes.says(object, Intents.FORCE_DELETE));
  }
}
