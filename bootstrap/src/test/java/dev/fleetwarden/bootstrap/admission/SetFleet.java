package dev.fleetwarden.bootstrap.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.delivery.PolicyStatus;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.domain.admission.AdmissionKind;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.testkit.Concurrently;
import dev.fleetwarden.testkit.TestCluster;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * A fleet with an operator, for tests of sets. Closing it deletes them, and so cleans the members.
 */
final class SetFleet implements AutoCloseable {
  private static final String KIND = AdmissionKind.NAME;

  private final TestFleet fleet = TestFleet.start();
  private final Set<String> sets = new HashSet<>();
  private final List<TestCluster> members;
  private boolean judgedEverybody;

  SetFleet(TestCluster... members) {
    this.members = List.of(members);
    for (var member : members) {
      fleet.enrol(member.name(), member);
    }
    for (var member : members) {
      fleet.awaitReason("MemberCluster", member.name(), "Connected");
    }
  }

  TestFleet hub() {
    return fleet;
  }

  /** A spec with no selector gets that of the whole fleet. */
  void apply(String name, JsonNode spec) {
    sets.add(name);
    judgedEverybody |= spec.has("bundles");
    fleet.apply(document(name, spec));
  }

  static String document(String name, JsonNode spec) {
    var set = Json.object().put("apiVersion", Api.GROUP + "/" + Api.VERSION).put("kind", KIND);
    set.putObject("metadata").put("name", name);
    set.set("spec", spec.deepCopy());
    set.withObject("/spec/clusterSelector");
    return set.toString();
  }

  /** Waits until the status of the current generation passes the check. */
  PolicyStatus until(String name, Consumer<PolicyStatus> check) {
    var last = new AtomicReference<PolicyStatus>();
    TestFleet.eventually(
        () -> {
          var set = fleet.get(KIND, name);
          assertThat(set.at("/status/observedGeneration"))
              .isEqualTo(set.at("/metadata/generation"));
          last.set(Json.convert(set.path("status"), PolicyStatus.class));
          check.accept(last.get());
        });
    return last.get();
  }

  PolicyStatus synced(String name) {
    return Json.convert(fleet.awaitReason(KIND, name, "Synced"), PolicyStatus.class);
  }

  void delete(String name) {
    fleet.delete(KIND, name);
    fleet.awaitGone(KIND, name);
    sets.remove(name);
  }

  @Override
  public void close() {
    try (fleet) {
      List.copyOf(sets).forEach(this::delete);
    }
    if (judgedEverybody) {
      Concurrently.forEach(members.size(), members, SetFleet::awaitReload);
    }
  }

  /**
   * A server goes by a deleted policy until it next reloads them, and that would hit the next test.
   * The validating ones are seen to reload twice, and the mutating ones have the same period.
   */
  private static void awaitReload(TestCluster member) {
    var name = TestCluster.uniqueName("reload");
    var objects =
        List.of(
            Specs.validating(name, "false").toString(), Specs.validatingBinding(name).toString());
    objects.forEach(member::apply);
    Specs.awaitVerdict(member, name, "any", name);
    member.kubectlWithInput(String.join("\n", objects), "delete", "-f", "-").orThrow();
    Specs.awaitVerdict(member, name, "any", "admitted");
  }
}
