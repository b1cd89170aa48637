package dev.fleetwarden.cli.lock;

import dev.fleetwarden.application.delivery.DeliveryListener;
import dev.fleetwarden.application.delivery.WriteRecord;
import dev.fleetwarden.application.lock.DeliveryByHub;
import dev.fleetwarden.application.lock.LockResult;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.cli.Output;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.domain.lock.AccessLock;
import dev.fleetwarden.domain.lock.Namesakes;
import dev.fleetwarden.domain.rbac.RbacKinds;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fleetwarden lock}. */
@Command(
    name = "lock",
    description = "Lock a user out of the fleet, whatever Git says, and list what is left to them.")
public final class LockCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final LockParts parts;

  /** Whether the user has turned up in anything that this command did. */
  private final AtomicBoolean met = new AtomicBoolean();

  @Option(
      names = "--reason",
      required = true,
      paramLabel = "TEXT",
      description = "Why, such as a ticket's number. Members record it.")
  private String reason = "";

  @Option(
      names = "--remove-remaining",
      description =
          "Also take the user out of the bindings that are not the fleet's. unlock does not put them back.")
  private boolean removeRemaining;

  @Mixin private final LockOptions options = new LockOptions();

  @Option(
      names = "--system-namespace",
      paramLabel = "NAME",
      description = "Where the operator keeps sign-ins (default: fleetwarden-system).")
  private FleetName system = new FleetName("fleetwarden-system");

  public LockCommand(Terminal terminal, LockParts parts) {
    this.terminal = terminal;
    this.parts = parts;
  }

  @Override
  public Integer call() {
    var output = options.output();
    if (reason.isBlank()) {
      throw UserError.badInput("--reason must not be empty");
    }
    var lock = new AccessLock(options.user, reason);
    if (lock.reachesAccountsOf(system.value())) {
      throw UserError.badInput("an account of the operator's own namespace cannot be locked");
    }
    return options.fleet.isDirect() ? direct(lock, output) : throughHub(lock, output);
  }

  private int direct(AccessLock lock, Output output) {
    var listener =
        new DeliveryListener() {
          @Override
          public void wrote(WriteRecord write) {
            if (RbacKinds.BINDINGS.contains(write.step().key().kind())) {
              met.set(true);
            }
          }
        };
    var target = options.direct(terminal, parts.useCase(), listener);
    return report(parts.useCase().lock(lock, target, removeRemaining), Set.of(), output);
  }

  private int throughHub(AccessLock lock, Output output) {
    var fleet = options.fleet.fleet(terminal);
    try (var hub = options.fleet.hub(terminal);
        var caches = new WatchCaches(hub.connection(), List.of(fleet.value()))) {
      var listener =
          new DeliveryByHub.Listener() {
            @Override
            public void stored(PolicyId id, boolean isNew) {
              terminal.note(
                  id + (isNew ? " is stored." : " stands already, and keeps its reason."));
              signOut(hub.connection());
            }
          };
      var target =
          options.through(
              hub,
              fleet,
              new DeliveryByHub(parts.stores().apply(caches), fleet, parts.clock(), listener));
      if (hub.members(fleet).isEmpty()) {
        throw UserError.failed(
            "the namespace " + fleet + " has no MemberCluster; name the fleet with -n");
      }
      var result = parts.useCase().lock(lock, target, removeRemaining);
      return report(result, KnownUsers.of(hub, fleet), output);
    }
  }

  /** The gateway refuses the user either way, so a failure here takes nothing from the lock. */
  private void signOut(KubeConnection hub) {
    try {
      int ended = parts.signOuts().apply(hub, system.value()).everywhere(options.user);
      if (ended > 0) {
        met.set(true);
        terminal.note("Ended " + Words.count(ended, "sign-in") + ".");
      }
    } catch (Unavailable | KubernetesClientException e) {
      terminal.warning(
          "the user's sign-ins were not ended, though this fleet refuses them: " + e.getMessage());
    }
  }

  private int report(LockResult result, Set<String> known, Output output) {
    var warnings = new ArrayList<String>();
    if (!met.get() && !result.isBound() && !known.contains(options.user)) {
      var namesakes = new TreeSet<>(Namesakes.of(options.user, known));
      result.verdicts().answers().values().forEach(each -> namesakes.addAll(each.namesakes()));
      warnings.add(
          "nothing that was read of the fleet names \"%s\"%s"
              .formatted(
                  options.user,
                  namesakes.isEmpty()
                      ? "; check the spelling, and any OIDC prefix"
                      : "; did you mean " + Words.few(namesakes) + "?"));
    }
    return LockReport.ofLock(options.user, result, warnings).print(output, terminal);
  }
}
