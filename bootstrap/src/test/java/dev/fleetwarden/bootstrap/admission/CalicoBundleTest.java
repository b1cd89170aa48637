package dev.fleetwarden.bootstrap.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fleetwarden.testkit.SharedData;
import dev.fleetwarden.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CalicoBundleTest {
  private static final List<String> TIERS =
      List.of(
          "default",
          "kube-admin",
          "kube-baseline",
          "adminnetworkpolicy",
          "baselineadminnetworkpolicy",
          "mine");

  @Test
  void installsWhenTheCrdsAppearAndThenDoesWhatCalicosServerDid() {
    var crds = SharedData.path("calico");
    var members = Servers.all();
    var cases = Cases.yaml(Cases.resource("calico.yaml"));
    try (var fleet = new SetFleet(members.toArray(TestCluster[]::new))) {
      fleet.apply("calico", Cases.yaml("bundles: [{name: calico}]"));
      assertThat(fleet.synced("calico").warnings())
          .containsExactly(
              "bundle calico is not installed: no CRD serves projectcalico.org/v3 (on alpha, beta, plain)");
      assertThat(labelled(Servers.beta(), "validating")).isEmpty();

      members.parallelStream()
          .forEach(
              member -> {
                Servers.installCrds(member, crds);
                member.apply(
                    TIERS.stream()
                        .map(CalicoBundleTest::tier)
                        .collect(Collectors.joining("---\n")));
              });

      fleet.until(
          "calico",
          status ->
              assertThat(status.warnings())
                  .singleElement()
                  .asString()
                  .contains("lacks its mutating part", "(on plain)"));
      for (var member : List.of(Servers.beta(), Servers.alpha())) {
        try (var requests = new Cases(member)) {
          requests.verify(cases);
        }
        assertThat(labelled(member, "mutating"))
            .containsExactlyInAnyOrder(
                "policytypes.policy.projectcalico.org",
                "set-policytypes-binding",
                "tierlabel.policy.projectcalico.org",
                "set-tier-label-binding");
      }
      assertThat(labelled(Servers.plain(), "validating"))
          .containsExactly(
              "protect-builtin-tiers.projectcalico.org", "protect-builtin-tiers.projectcalico.org");
      members.forEach(member -> awaitProtected(member, "default", "kube-admin", "kube-baseline"));

      fleet.apply("calico", Cases.yaml("bundles: [{name: calico-enterprise}]"));
      members.forEach(
          member ->
              awaitProtected(
                  member, "default", "adminnetworkpolicy", "baselineadminnetworkpolicy"));
    }
  }

  private static String tier(String name) {
    var spec =
        switch (name) {
          case "default" -> "{order: 1000000, defaultAction: Deny}";
          case "kube-admin" -> "{order: 1000, defaultAction: Pass}";
          case "kube-baseline" -> "{order: 10000000, defaultAction: Pass}";
          default -> "{order: 5}";
        };
    return "apiVersion: projectcalico.org/v3\nkind: Tier\nmetadata: {name: %s}\nspec: %s\n"
        .formatted(name, spec);
  }

  private static void awaitProtected(TestCluster member, String... expected) {
    var delete =
        Stream.concat(
                Stream.of("delete", "--dry-run=server", "tiers.projectcalico.org"), TIERS.stream())
            .toArray(String[]::new);
    await()
        .atMost(Duration.ofSeconds(20))
        .untilAsserted(
            () -> {
              var result = member.kubectl(delete);
              assertThat(
                      TIERS.stream()
                          .filter(
                              tier ->
                                  result.err().contains("the built-in tier " + tier + " cannot")))
                  .containsExactly(expected);
              assertThat(result.out().lines()).hasSize(TIERS.size() - expected.length);
            });
  }

  private static List<String> labelled(TestCluster member, String family) {
    return List.of(
        member
            .kubectl(
                "get",
                "%sadmissionpolicies,%sadmissionpolicybindings".formatted(family, family),
                "-l",
                "operator.tigera.io/" + family + "-admission-policy=managed",
                "-o",
                "jsonpath={range .items[*]}{.metadata.name}{'\\n'}{end}")
            .orThrow()
            .lines()
            .toArray(String[]::new));
  }
}
