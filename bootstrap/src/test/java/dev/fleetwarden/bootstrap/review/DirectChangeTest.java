package dev.fleetwarden.bootstrap.review;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static dev.fleetwarden.bootstrap.review.Direct.catalog;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code plan}, {@code apply} and {@code prune} with no hub. */
class DirectChangeTest {
  private static final String READERS =
      """
      clusterSelector: {}
      bindings:
      - name: NAME
        clusterRole: NAME
        clusterWide: true
        rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
        subjects: [{kind: User, name: NAME-ann}, {kind: User, name: NAME-bob}]
      """;

  private final List<TestCluster> members = TestClusters.members(2);
  private final TestCluster one = members.get(0);
  private final TestCluster two = members.get(1);
  private final Direct direct = new Direct(one, two);

  @Test
  void planForetellsExactlyTheWritesOfApply() {
    var random = new Random(5);
    int writes = 0;
    for (int round = 0; round < 8; round++) {
      writes += planThenApply(randomCatalog(random), round % 2 == 0 ? "server" : "client");
    }
    assertThat(writes).isGreaterThan(100);
    planThenApply(catalog("clusterSelector: {}"), "server");
  }

  private int planThenApply(String files, String dryRun) {
    var marks = members.stream().map(member -> member.audit().mark()).toList();
    var plan = Direct.json(direct.with(files, "plan", "-o", "json", "--dry-run", dryRun).orThrow());
    direct.with(files, "apply").orThrow();
    int writes = 0;
    for (int i = 0; i < members.size(); i++) {
      var member = members.get(i);
      var mark = marks.get(i);
      var foretold = Direct.foretold(plan, member.name());
      eventually(
          () ->
              assertThat(Direct.made(member, mark, direct.fleet))
                  .as(files)
                  .containsExactlyInAnyOrderElementsOf(foretold));
      writes += foretold.size();
    }
    var again = direct.with(files, "plan", "--exit-code").orThrow();
    assertThat(again)
        .matches(
            files.contains("absent")
                ? ".*/team: Synced on 2 of 2 members\n  warning: no selected member has the namespace absent\nNo changes.\n"
                : "No changes.\n");
    return writes;
  }

  private String randomCatalog(Random random) {
    var spec = new StringBuilder();
    spec.append(
        random.nextInt(4) == 0
            ? "clusterSelector: {matchLabels: {fleetwarden.dev/member: " + two.name() + "}}\n"
            : "clusterSelector: {}\n");
    spec.append("bindings:\n");
    for (int i = 0; i < 5; i++) {
      if (i == 0 || random.nextInt(4) > 0) {
        int scope = random.nextInt(4);
        spec.append(
            "- {name: NAME-%d, %s: NAME-%d-%d, %srules: [{apiGroups: [''], resources: [pods], verbs: [%s]}], subjects: [{kind: User, name: a%d}, {kind: Group, name: b%d}]}\n"
                .formatted(
                    i,
                    scope == 0 ? "role" : "clusterRole",
                    i,
                    random.nextInt(2),
                    scope < 2
                        ? "namespaces: [default, kube-public, absent], "
                        : "clusterWide: true, ",
                    List.of("get", "list", "get, list").get(random.nextInt(3)),
                    random.nextInt(2),
                    random.nextInt(2)));
      }
    }
    return catalog(spec.toString());
  }

  @Test
  void membersWithOneChangeShareADiffAndAccessFollows() {
    direct.with(catalog(READERS), "apply").orThrow();
    var edit = catalog(READERS.replace("NAME-bob", "'<b>|@cy'"));

    var text = direct.with(edit, "plan", "--exit-code");
    var markdown = direct.with(edit, "plan", "-o", "markdown").orThrow();
    direct.environment.put("CLICOLOR_FORCE", "1");
    var coloured = direct.with(edit, "plan").orThrow();
    direct.environment.put("NO_COLOR", "1");

    assertThat(text.exitCode()).isEqualTo(3);
    assertThat(text.out())
        .containsOnlyOnce("Changes on " + one.name() + ", " + two.name())
        .containsOnlyOnce("@@ update ClusterRoleBinding/" + direct.fleet)
        .contains("-   name: " + direct.fleet + "-bob\n", "+   name: \"<b>|@cy\"\n")
        .containsPattern("loses +User \\S+-bob +\\* +get +pods")
        .containsPattern("gains +User <b>\\|@cy +\\* +get +pods")
        .doesNotContainPattern("(gains|loses).*-ann")
        .endsWith("Plan: 0 to create, 2 to update, 0 to delete, on 2 members.\n");
    assertThat(markdown).contains("| gains | User \\<b\\>\\|\\@cy |", "```diff\n@@ update");
    assertThat(coloured).contains("\033[31m-   name", "\033[32m+   name");
    assertThat(direct.with(edit, "plan").orThrow()).isEqualTo(text.out());
  }

  @Test
  void theServerSaysWhatItWouldRefuseAndAReaderCanStillPlan(@TempDir Path folder)
      throws IOException {
    var reader = direct.fleet + "-reader";
    two.apply(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: %1$s}
        rules:
        - {apiGroups: [rbac.authorization.k8s.io], resources: ["*"], verbs: [list, watch]}
        - {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
        """
            .formatted(reader));
    two.kubectl("create", "clusterrolebinding", reader, "--clusterrole", reader, "--user", reader)
        .orThrow();
    eventually(() -> assertThat(two.allowed(reader, List.of(), "list", "namespaces", "")).isTrue());
    var limited =
        new Direct(List.of(Files.writeString(folder.resolve("config"), two.kubeconfig(reader))));

    var asked = limited.with(catalog(READERS), "plan");
    var read = limited.with(catalog(READERS), "plan", "--dry-run=client");

    assertThat(asked.exitCode()).isEqualTo(1);
    assertThat(asked.out()).contains("ClusterRole/" + limited.fleet + ": Forbidden");
    assertThat(read.orThrow()).contains("2 to create");
  }

  @Test
  void aWithdrawalPastTheLimitWaitsForItsDigest() {
    direct.with(catalog(READERS), "apply").orThrow();
    var typo =
        catalog(
            READERS.replace(
                "clusterSelector: {}",
                "withdrawalLimit: 1\nclusterSelector: {matchLabels: {env: prdo}}"));

    var held = direct.with(typo, "apply");

    assertThat(held.exitCode()).isEqualTo(1);
    assertThat(held.out()).contains("WithdrawalHeld");
    assertThat(members).allMatch(this::holdsTheBinding);
    var digest = held.out().replaceAll("(?s).*confirm-withdrawal to (\\w+).*", "$1");
    var confirmed =
        direct.with(
            typo.replace(
                "{name: team}",
                "{name: team, annotations: {fleetwarden.dev/confirm-withdrawal: '"
                    + digest
                    + "'}}"),
            "apply");
    assertThat(confirmed.exitCode()).as(confirmed.out()).isZero();
    assertThat(confirmed.err())
        .contains(one.name() + ": RBACCatalog/" + direct.fleet + "/team: Cleaned, 2 writes");
    assertThat(members).noneMatch(this::holdsTheBinding);
  }

  @Test
  void aMemberClusterLabelsItsContextAndAnExpiryIsWarnedOf() {
    var labelled =
        "apiVersion: fleetwarden.dev/v1\nkind: MemberCluster\nmetadata: {name: "
            + two.name()
            + ", labels: {env: prod}}\n";
    var spec =
        READERS.replace("{}", "{matchLabels: {env: prod}}")
            + "  expiresAt: '2999-01-01T00:00:00Z'\n";

    var applied = direct.with(labelled + catalog(spec), "apply");

    assertThat(applied.orThrow()).contains("Synced on 1 of 1 member");
    assertThat(applied.err())
        .contains(
            "nothing will enforce expiresAt",
            two.name() + ": RBACCatalog/" + direct.fleet + "/team: Synced, 2 writes");
    assertThat(members.stream().filter(this::holdsTheBinding)).containsExactly(two);
  }

  @Test
  void aSecondContextOfAClusterDoesNotCleanItOfWhatNamesTheFirst(@TempDir Path folder)
      throws IOException {
    var alias =
        Files.writeString(folder.resolve("config"), two.kubeconfig().replace(two.name(), "admin"));
    var fleet = new Direct(List.of(alias, two.kubeconfigFile()));
    var named = catalog(onlyOn(two.name()));

    var applied = fleet.with(named, "apply");
    var torn = fleet.with(named + catalog(onlyOn("admin")).replace("team", "other"), "apply");

    assertThat(applied.orThrow()).contains("Synced on 1 of 1 member");
    assertThat(applied.err()).contains("admin is passed over");
    assertThat(torn.exitCode()).isEqualTo(2);
    assertThat(torn.err()).contains("selects " + two.name() + ", but that cluster is also admin");
    assertThat(fleet.with(named, "plan").orThrow()).contains("No changes.");
  }

  private static String onlyOn(String member) {
    return READERS.replace("{}", "{matchLabels: {fleetwarden.dev/member: " + member + "}}");
  }

  @Test
  void oneBadDocumentStopsEveryWrite() {
    var mark = two.audit().mark();

    var applied =
        direct.with(
            catalog(READERS)
                + catalog("clusterSelector: {}\nbindigns: []").replace("team", "other"),
            "apply");

    assertThat(applied.exitCode()).isEqualTo(2);
    assertThat(applied.err())
        .isEqualTo(
            "fleetwarden: stdin:19: spec.bindigns: unknown field; did you mean \"bindings\"?\n");
    assertThat(Direct.made(two, mark, direct.fleet)).isEmpty();
    assertThat(members).noneMatch(this::holdsTheBinding);
  }

  @Test
  void pruneRemovesWhatTheFilesNoLongerHoldAndOnlyInThisFleet() {
    var neighbour = new Direct(two);
    neighbour.with(catalog(READERS), "apply").orThrow();
    var kept = catalog(READERS.replace("NAME", "NAME-kept")).replace("team", "kept");
    direct.with(catalog(READERS) + kept, "apply").orThrow();

    var listed = direct.with(kept, "prune");
    assertThat(listed.orThrow().lines()).hasSize(5).noneMatch(line -> line.contains("kept"));
    assertThat(members).allMatch(this::holdsTheBinding);

    direct.with(kept, "prune", "--yes").orThrow();
    assertThat(members).noneMatch(this::holdsTheBinding);
    assertThat(direct.with(kept, "plan").orThrow()).isEqualTo("No changes.\n");
    assertThat(neighbour.with(catalog(READERS), "plan").orThrow()).isEqualTo("No changes.\n");
  }

  @Test
  void aNameStaysTextInEveryFormat() {
    var subjects =
        "{kind: User, name: '=SUM(A1;\"x\")'}, {kind: User, name: \"zoë\\e[2J\\x9b\\u202e\\nend\"}";
    direct
        .with(
            catalog(
                READERS
                    .replace("[pods]", "[NAME]")
                    .replace("{kind: User, name: NAME-bob}", subjects)),
            "apply")
        .orThrow();

    for (var format : List.of("table", "csv", "markdown", "json", "yaml")) {
      assertThat(direct.ask("who-can", "get", direct.fleet, "-o", format).orThrow())
          .contains("end")
          .doesNotContain("\033", "\u009b", "\u202e", "\nend");
    }
    assertThat(direct.ask("who-can", "get", direct.fleet, "-o", "csv").out())
        .contains(",\"'=SUM(A1;\"\"x\"\")\",");
    var selected =
        direct.ask(
            "who-can",
            "get",
            direct.fleet,
            "-o",
            "json",
            "-l",
            "fleetwarden.dev/member in (" + two.name() + "),!retired");
    assertThat(selected.err()).contains("is no resource of " + two.name());
    assertThat(Direct.json(selected.out()).findValuesAsText("name"))
        .contains("zoë\033[2J\u009b\u202e\nend");
    assertThat(Direct.json(selected.out()).findValuesAsText("member")).containsOnly(two.name());
  }

  private boolean holdsTheBinding(TestCluster member) {
    return member.client().rbac().clusterRoleBindings().withName(direct.fleet).get() != null;
  }

  @Test
  void aGrantThatStartsLaterIsNotHiddenFromTheReviewer() {
    var plan =
        direct.with(
            catalog(READERS + "  startsAt: '2999-01-01T00:00:00Z'\n"), "plan", "-o", "markdown");

    assertThat(plan.orThrow())
        .contains(
            "| gains | User %1$s-ann | \\* | get | pods | ClusterRole/%1$s | 2999-01-01T00:00:00Z |"
                .formatted(direct.fleet));
  }
}
