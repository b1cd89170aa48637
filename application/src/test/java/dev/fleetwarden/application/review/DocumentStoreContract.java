package dev.fleetwarden.application.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.delivery.object.Tree;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.review.HubObject;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@link ApplyToHub} relies on. */
public abstract class DocumentStoreContract {
  protected abstract FleetName fleet();

  protected abstract DocumentStore storeFor(HubObject file);

  /** A merge patch by another field manager. */
  protected abstract void patch(HubObject file, Tree.Mapping patch);

  protected abstract void disconnect();

  @Test
  void aDryRunStoresNothingAndANewSpecIsANewGeneration() {
    var first = HubFiles.catalog(fleet(), Map.of("env", "dev"));
    var second = HubFiles.catalog(fleet(), Map.of("ring", "1"));

    assertThat(storeFor(first).apply(first, true).spec()).isEqualTo(first.spec());
    assertThat(storeFor(first).find(first)).isEmpty();
    assertThat(storeFor(first).apply(first, false).generation()).isEqualTo(1);
    storeFor(second).replaceSpec(second, second.spec(), true);
    assertThat(storeFor(first).apply(first, false).generation()).isEqualTo(1);

    var changed = storeFor(second).apply(second, false);
    assertThat(changed.generation()).isEqualTo(2);
    assertThat(changed.spec()).isEqualTo(second.spec());
  }

  @Test
  void anApplyMergesWithOthersFieldsAndAReplacementDoesNot() {
    var file = HubFiles.catalog(fleet(), Map.of("env", "dev"));
    var hub = storeFor(file);
    hub.apply(file, false);
    patch(
        file,
        HubFiles.mapping(
            Map.of("spec", HubFiles.catalog(fleet(), Map.of("env", "prod", "ring", "1")).spec())));

    assertThat(hub.apply(file, false).spec())
        .isEqualTo(HubFiles.catalog(fleet(), Map.of("env", "dev", "ring", "1")).spec());
    hub.replaceSpec(file, file.spec(), false);
    assertThat(hub.find(file).orElseThrow().spec()).isEqualTo(file.spec());
  }

  @Test
  void whatIsStoredSaysEnoughToForetellAnApplyWithNoServer() {
    var before = HubFiles.member(fleet(), Map.of("ours", "1"));
    storeFor(before).apply(before, false);
    patch(
        before,
        HubFiles.mapping(
            Map.of(
                "metadata",
                Map.of("labels", Map.of("theirs", "1")),
                "spec",
                Map.of("gateway", true, "dns", true))));
    var file = HubFiles.member(fleet(), Map.of("new", "1"));
    var applier = new ApplyToHub(storeFor(file));

    var guessed = applier.preview(file, false).after();
    var asked = applier.preview(file, true).after();
    var stored = applier.run(List.of(file), InstantSource.system(), _ -> {}).getFirst().after();

    assertThat(stored.spec()).isEqualTo(file.spec().with("dns", new Tree.Flag(true)));
    assertThat(stored.fields().at("metadata", "labels"))
        .contains(HubFiles.tree(Map.of("theirs", "1", "new", "1")));
    assertThat(List.of(guessed, asked)).allMatch(stored::statesTheSameAs);
  }

  @Test
  void aSuspensionThatAnApplyAddedGoesWithTheNextAndAnothersStays() {
    var file = HubFiles.catalog(fleet(), Map.of("env", "dev"));
    var suspended = file.withSpec(file.spec().with("suspend", new Tree.Flag(true)));
    var hub = storeFor(file);

    assertThat(hub.apply(suspended, false).spec()).isEqualTo(suspended.spec());
    assertThat(hub.apply(file, false).spec()).isEqualTo(file.spec());

    patch(file, HubFiles.mapping(Map.of("spec", Map.of("suspend", true))));
    hub.apply(suspended, false);
    assertThat(hub.apply(file, false).spec()).isEqualTo(suspended.spec());
  }

  @Test
  void aRefusalIsTheFilesFault() {
    var file = HubFiles.member(fleet(), Map.of()).withSpec(HubFiles.mapping(Map.of("dns", true)));

    assertThatThrownBy(() -> storeFor(file).apply(file, true))
        .hasMessageContaining("the hub refuses it")
        .isInstanceOfSatisfying(UserError.class, e -> assertThat(e.isBadInput()).isTrue());
  }

  @Test
  void anOutageIsNeitherAbsenceNorTheFilesFault() {
    var file = HubFiles.member(fleet(), Map.of());
    var hub = storeFor(file);
    disconnect();

    assertThatThrownBy(() -> hub.find(file)).isInstanceOf(UserError.class);
    assertThatThrownBy(() -> hub.apply(file, false))
        .isInstanceOfSatisfying(UserError.class, e -> assertThat(e.isBadInput()).isFalse());
  }
}
