package dev.fleetwarden.cli.review.importing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.application.delivery.registry.ResolvedMember;
import dev.fleetwarden.application.review.ReadFleet;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.ConnectionOptions;
import dev.fleetwarden.cli.Output;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.review.input.FileOptions;
import dev.fleetwarden.cli.review.input.FleetOptions;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.label.Labels;
import dev.fleetwarden.domain.rbac.HandMadeRbac;
import dev.fleetwarden.domain.review.ContextNames;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.domain.validation.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fleetwarden import}. */
@Command(
    name = "import",
    description =
        "Print a cluster's hand-made RBAC, or other tools' files, as Fleetwarden's kinds.")
public final class ImportCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final ReadFleet reader;

  @Mixin private final FileOptions files = new FileOptions();
  @Mixin private final ConnectionOptions cluster = new ConnectionOptions();

  @Option(
      names = "--member",
      paramLabel = "NAME",
      description = "The member to select (default, from a cluster: its context's name).")
  private @Nullable String memberName;

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "LABELS",
      description = "Select the members with these labels instead.")
  private @Nullable LabelSelector selector;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Of the catalog and the set (default: MEMBER-imported, or imported).")
  private @Nullable String name;

  @Option(
      names = "--in",
      paramLabel = "NAMESPACE",
      description = "With -f: the namespace, on the members, of documents that name none.")
  private @Nullable String namespace;

  @Option(
      names = "--include",
      paramLabel = "WHAT",
      split = ",",
      description =
          "From a cluster: also what this manager keeps, such as helm, or this one Kind/[namespace/]name.")
  private List<String> included = new ArrayList<>();

  @Option(names = "--timeout", paramLabel = "TIME", description = "How long to wait (default: 1m).")
  private Duration timeout = Duration.ofMinutes(1);

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "yaml or json.")
  private String format = "yaml";

  public ImportCommand(Terminal terminal, ReadFleet reader) {
    this.terminal = terminal;
    this.reader = reader;
  }

  @Override
  public Integer call() {
    var output = Output.among(format, Output.YAML, Output.JSON);
    checkFlags();
    return files.isGiven() ? fromFiles(output) : fromCluster(output);
  }

  private void checkFlags() {
    refuse(memberName != null && selector != null, "give --member or -l, and not both");
    refuse(
        memberName != null && !ContextNames.memberName(memberName).value().equals(memberName),
        "--member: \"" + memberName + "\" cannot be a member's name");
    refuse(
        LabelSelector.EVERYTHING.equals(selector),
        "-l is empty; to select the whole fleet, write -l " + Member.NAME_LABEL);
    refuse(
        name != null && !Names.isDnsLabel(name),
        "--name must be lower-case letters, digits and '-', at most 63 of them");
    refuse(
        namespace != null && !Names.isDnsLabel(namespace),
        "--in: \"" + namespace + "\" is not a namespace's name");
    if (files.isGiven()) {
      refuse(
          memberName == null && selector == null,
          "say which members are to get these: --member NAME, or -l LABELS (-l %s is all)"
              .formatted(Member.NAME_LABEL));
      refuse(
          !included.isEmpty() || !cluster.contexts().isEmpty(),
          "-f reads no cluster, so it takes no --include or --context");
    } else {
      refuse(namespace != null, "--in needs -f");
    }
  }

  private static void refuse(boolean wrong, String message) {
    if (wrong) {
      throw UserError.badInput(message);
    }
  }

  private int fromFiles(Output output) {
    var sources = new Sources(files.read(terminal), Optional.ofNullable(namespace));
    var documents = new FileImport(sources, target(memberName)).run();
    sources.leftOut().forEach(terminal::note);
    refuse(documents.isEmpty(), "no document is of a kind that can be imported");
    sources.warnings().forEach(terminal::warning);
    print(documents, output);
    terminal.note(
        "Imported %d of %s, as %s."
            .formatted(
                sources.imported(),
                Words.count(sources.all().size(), "document"),
                Words.few(documents.stream().map(Target::title).toList())));
    return sources.isIncomplete() ? Cli.FAILED : Cli.DONE;
  }

  private int fromCluster(Output output) {
    var access = cluster.access(terminal);
    var member =
        Optional.ofNullable(memberName)
            .or(() -> Optional.ofNullable(cluster.context()))
            .or(cluster.kubeconfig(terminal)::currentContext)
            .map(ContextNames::memberName)
            .orElseThrow(
                () ->
                    UserError.badInput(
                        "there is no context to name the member after; pass --member"));
    var id = new MemberId(cluster.givenFleet().orElse(FleetOptions.DEFAULT), member);
    var resolved = new ResolvedMember.Reachable(Member.of(id, Labels.NONE), access);
    var read = reader.run(List.of(resolved), HandMadeRbac.KINDS, timeout);
    var snapshot = read.answers().get(member);
    if (snapshot == null) {
      throw UserError.failed(member + " did not answer: " + read.silent().get(member));
    }
    var inclusions = included.stream().map(HandMadeRbac.Inclusion::new).toList();
    var target = target(member.value());
    var found = HandMadeRbac.in(snapshot, inclusions, target::replacesCatalog);
    print(CatalogDocuments.of(found.builder(), target.name(), target), output);
    tell(found, inclusions);
    return Cli.DONE;
  }

  private void tell(HandMadeRbac found, List<HandMadeRbac.Inclusion> inclusions) {
    found.leftOut().forEach((object, why) -> terminal.note("Left out " + object + ": " + why));
    if (!found.builtIn().isEmpty()) {
      terminal.note(
          "Left out " + Words.count(found.builtIn().size(), "object") + " of Kubernetes' own.");
    }
    found
        .unadoptable()
        .forEach(
            (object, manager) ->
                terminal.warning(
                    "%s is imported without its manager's marks, and is a Conflict on this cluster while it is %s"
                        .formatted(object, manager)));
    inclusions.stream()
        .filter(each -> !found.foundAnyFor(each))
        .forEach(
            each ->
                terminal.warning(
                    "--include " + each.word() + " names no manager or managed object here"));
    terminal.note(
        "Imported %s and %s; left out %s."
            .formatted(
                Words.count(found.builder().roles().size(), "role"),
                Words.count(found.builder().bindings().size(), "binding"),
                Words.count(found.leftOut().size() + (long) found.builtIn().size(), "object")));
  }

  private Target target(@Nullable String member) {
    return new Target(
        requireNonNullElse(name, member == null ? "imported" : member + "-imported"),
        cluster.givenFleet(),
        selector != null
            ? selector
            : LabelSelector.matching(Member.NAME_LABEL, requireNonNull(member)));
  }

  private void print(List<ObjectNode> documents, Output output) {
    terminal.results(documents.stream().map(output::of).collect(Collectors.joining()));
  }
}
