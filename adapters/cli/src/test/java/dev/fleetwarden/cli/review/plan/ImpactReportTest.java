package dev.fleetwarden.cli.review.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.cli.Output;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.admission.AdmissionKind;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.impact.Effect;
import dev.fleetwarden.domain.impact.Impact;
import dev.fleetwarden.domain.impact.Undecided;
import dev.fleetwarden.domain.impact.Verdict;
import dev.fleetwarden.domain.impact.WorkloadVerdict;
import dev.fleetwarden.domain.review.Forecast;
import dev.fleetwarden.kubeclient.resource.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ImpactReportTest {
  private static final PolicyId SET =
      new PolicyId(AdmissionKind.NAME, new FleetName("fleet"), "rails");
  private static final List<MemberId> BOTH =
      List.of(MemberId.of("fleet", "eu"), MemberId.of("fleet", "us"));
  private static final Undecided UNREAD =
      new Undecided(Undecided.Severity.FAILED, "cannot list pods");

  private final Map<WorkloadVerdict, List<MemberId>> findings = new HashMap<>();

  @Test
  void aMessageStaysTextInEachFormat() {
    add("web", Effect.DENIED, "=a | @b \033[2J");

    assertThat(print(Output.TEXT))
        .contains(
            "Deployment/web (Pod)   denied   pinned   =a | @b \\u001b[2J",
            "Undecided on us: cannot list pods");
    assertThat(print(Output.MARKDOWN))
        .contains(
            "#### Impact of AdmissionPolicySet/fleet/rails on eu, us",
            "| =a \\| \\@b \\\\u001b\\[2J |");
    assertThat(print(Output.CSV).lines().skip(1).map(line -> line.replace("\"", "")))
        .containsExactly(
            "eu,rails,shop,Deployment,web,Pod,denied,true,false,pinned,'=a | @b \\u001b[2J",
            "us,rails,shop,Deployment,web,Pod,denied,true,false,pinned,'=a | @b \\u001b[2J",
            "us,,,,,,undecided,,,,cannot list pods");
  }

  @Test
  void whatIsUndecidedMakesTheWholePlanIncomplete() throws IOException {
    var tree = Json.MAPPER.readTree(print(Output.JSON));

    assertThat(tree.get("complete").asBoolean(true)).isFalse();
    assertThat(tree.at("/impact/undecided/0"))
        .hasToString(
            "{\"severity\":\"Failed\",\"message\":\"cannot list pods\",\"members\":[\"us\"]}");
  }

  @Test
  void aLongCommentKeepsItsDenialsAndSaysWhatItLacks() {
    IntStream.range(0, 200).forEach(i -> add("app-" + i, Effect.WARNED, "old"));
    add("zoo", Effect.DENIED, "new");

    assertThat(print(Output.MARKDOWN))
        .startsWith("### Impact: 1 newly denied, 200 newly warned.")
        .contains("Deployment/zoo", "51 more rows did not fit");
  }

  @Test
  void longMessagesLeaveRoomForFewerRows() {
    IntStream.range(0, 100).forEach(i -> add("app-" + i, Effect.DENIED, "a_".repeat(400)));

    assertThat(print(Output.MARKDOWN))
        .hasSizeBetween(35_000, 45_000)
        .contains("more rows did not fit");
  }

  private void add(String name, Effect effect, String message) {
    var workload = new ObjectKey(ResourceKind.of("apps", "Deployment"), "shop", name);
    findings.put(
        new WorkloadVerdict(
            workload, "Pod", new Verdict(SET, effect, "pinned", message, false, true)),
        BOTH);
  }

  private String print(Output output) {
    var nothing = Uncompared.of(Stream.empty(), Stream.empty(), List.of());
    var plan =
        new PlanReport(
            new Forecast(List.of()), List.of(), List.of(), nothing, List.of(), List.of(), true);
    var out = new StringWriter();
    var terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintWriter(out, true),
            new PrintWriter(Writer.nullWriter()),
            Map.of(),
            false);
    new ImpactReport(
            plan, new Impact(Set.of(SET), findings, Map.of(UNREAD, BOTH.subList(1, 2)), 2, 1))
        .print(output, terminal);
    return out.toString();
  }
}
