package dev.fleetwarden.cli.review;

import dev.fleetwarden.application.review.AuditAccess;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.access.Entitlement;
import dev.fleetwarden.domain.access.Inquiry;
import dev.fleetwarden.domain.fleet.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fleetwarden who-can}. */
@Command(
    name = "who-can",
    description = "List who may do something, on each member, hand-made RBAC included.")
public final class WhoCanCommand implements Callable<Integer> {
  private static final Set<String> USUAL_VERBS =
      Set.of(
          "*",
          "get",
          "list",
          "watch",
          "create",
          "update",
          "patch",
          "delete",
          "deletecollection",
          "bind",
          "escalate",
          "impersonate",
          "approve",
          "sign",
          "attest",
          "use",
          "proxy");

  private final Terminal terminal;
  private final AuditAccess audit;

  @Parameters(index = "0", paramLabel = "VERB", description = "Such as get, create or impersonate.")
  private String verb = "";

  @Parameters(
      index = "1",
      paramLabel = "RESOURCE",
      description = "Such as po, deploy.apps, pods/exec, secrets/NAME or /metrics.")
  private String target = "";

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "NAME",
      description = "One object (default: any).")
  private @Nullable String name;

  @Option(
      names = "--in",
      paramLabel = "NAMESPACE",
      description = "The members' namespace (default: any).")
  private @Nullable String namespace;

  @Option(names = "--subresource", paramLabel = "NAME", description = "Such as log or scale.")
  private @Nullable String subresource;

  @Mixin private final SurveyOptions options = new SurveyOptions();

  public WhoCanCommand(Terminal terminal, AuditAccess audit) {
    this.terminal = terminal;
    this.audit = audit;
  }

  @Override
  public Integer call() {
    var inquiry =
        new Inquiry(
            verb,
            target,
            Optional.ofNullable(subresource),
            Optional.ofNullable(name),
            Optional.ofNullable(namespace));
    var found = audit.whoCan(inquiry, options.members(terminal, List.of()), options.timeout());
    var strangers =
        found.answers().entrySet().stream()
            .filter(each -> !each.getValue().understood())
            .map(Map.Entry::getKey)
            .toList();
    if (!strangers.isEmpty()) {
      terminal.warning(
          "\""
              + inquiry.type()
              + "\" is no resource of "
              + Words.few(strangers)
              + ", and is taken as typed");
    }
    if (!target.startsWith("/") && !USUAL_VERBS.contains(inquiry.verb())) {
      terminal.warning(
          "\"" + inquiry.verb() + "\" is not one of Kubernetes' verbs, and is taken as typed");
    }
    return options.print(
        terminal,
        found.map(AuditAccess.Holders::entitlements),
        List.of("KIND", "SUBJECT", "NAMESPACE", "NAMES", "BINDING", "ROLE"),
        WhoCanCommand::rows,
        RbacTrees::entitlement);
  }

  private static List<List<String>> rows(Entitlement held) {
    var subject = held.subject();
    return List.of(
        List.of(
            Words.pascalCase(subject.kind()),
            (subject.namespace().isEmpty() ? "" : subject.namespace() + "/") + subject.name(),
            AccessWords.where(held),
            AccessWords.names(held.resourceNames()),
            held.binding().toString(),
            held.role().toString()));
  }
}
