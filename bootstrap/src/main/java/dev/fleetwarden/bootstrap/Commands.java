package dev.fleetwarden.bootstrap;

import dev.fleetwarden.application.access.signin.SignOut;
import dev.fleetwarden.application.fleet.FleetView;
import dev.fleetwarden.application.lock.LockUser;
import dev.fleetwarden.bootstrap.install.Installer;
import dev.fleetwarden.bootstrap.operator.Agent;
import dev.fleetwarden.bootstrap.operator.Operator;
import dev.fleetwarden.bootstrap.sandbox.SandboxSignIn;
import dev.fleetwarden.cli.Cli;
import dev.fleetwarden.cli.CompletionCommand;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.access.CredentialCommand;
import dev.fleetwarden.cli.access.LoginCommand;
import dev.fleetwarden.cli.access.LogoutCommand;
import dev.fleetwarden.cli.access.SignOutCommand;
import dev.fleetwarden.cli.certificate.AgentCommand;
import dev.fleetwarden.cli.certificate.JoinCommand;
import dev.fleetwarden.cli.fleet.StatusCommand;
import dev.fleetwarden.cli.install.ManifestsCommand;
import dev.fleetwarden.cli.lock.LockCommand;
import dev.fleetwarden.cli.lock.LockParts;
import dev.fleetwarden.cli.lock.UnlockCommand;
import dev.fleetwarden.cli.request.AnswerCommand;
import dev.fleetwarden.cli.request.RequestCommand;
import dev.fleetwarden.cli.request.RequestsCommand;
import dev.fleetwarden.cli.run.RunCommand;
import dev.fleetwarden.cli.sandbox.SandboxCommand;
import dev.fleetwarden.cli.sandbox.SandboxParts;
import dev.fleetwarden.hub.access.HubCodes;
import dev.fleetwarden.hub.access.HubSessions;
import dev.fleetwarden.hub.fleet.CachedFleetView;
import dev.fleetwarden.hub.lock.HubLocks;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.kubeserver.SandboxFolder;
import dev.fleetwarden.member.delivery.KubeMemberConnector;
import dev.fleetwarden.pki.controlplane.SelfSignedAuthority;
import dev.fleetwarden.platform.FileKinds;
import dev.fleetwarden.web.client.HttpRemoteHub;
import dev.fleetwarden.web.request.HttpRemoteRequests;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;

/**
 * Every command, with its adapters. Only the operator is large enough to be worth Guice's start.
 */
public final class Commands {
  private Commands() {}

  public static Cli cli(Terminal terminal) {
    var commands = new LinkedHashMap<String, Supplier<Object>>();
    // In the order of the help.
    commands.put("sandbox", () -> new SandboxCommand(terminal, sandboxParts()));
    commands.put("run", () -> new RunCommand(terminal, Operator::start));
    commands.put("status", () -> new StatusCommand(terminal, Commands::view));
    ReviewCommands.addTo(commands, terminal);
    BackupCommands.addTo(commands, terminal);
    commands.put("join", () -> new JoinCommand(terminal, new EnrolmentCommands()));
    commands.put("leave", () -> EnrolmentCommands.leave(terminal, ReviewCommands.pruner()));
    commands.put("rotate", () -> EnrolmentCommands.rotate(terminal));
    commands.put("agent", () -> new AgentCommand(options -> Agent.start(options, terminal)));

    commands.put("login", () -> new LoginCommand(terminal, HttpRemoteHub::new));
    commands.put("logout", () -> new LogoutCommand(terminal, HttpRemoteHub::new));
    commands.put("request", () -> new RequestCommand(terminal, HttpRemoteRequests::new));
    commands.put("requests", () -> new RequestsCommand(terminal, HttpRemoteRequests::new));
    commands.put("approve", () -> new AnswerCommand.Approve(terminal, HttpRemoteRequests::new));
    commands.put("deny", () -> new AnswerCommand.Deny(terminal, HttpRemoteRequests::new));
    commands.put("revoke", () -> new AnswerCommand.Revoke(terminal, HttpRemoteRequests::new));
    commands.put(
        "credential",
        () -> new CredentialCommand(terminal, HttpRemoteHub::new, InstantSource.system()));
    commands.put("sign-out", () -> new SignOutCommand(terminal, Commands::signOut));
    commands.put("lock", () -> new LockCommand(terminal, lockParts()));
    commands.put("unlock", () -> new UnlockCommand(terminal, lockParts()));
    commands.put(
        "manifests", () -> new ManifestsCommand(terminal, Installer::manifests, Installer::crds));
    commands.put("completion", () -> new CompletionCommand(terminal, () -> cli(terminal).tree()));
    return new Cli(terminal, commands);
  }

  private static SandboxParts sandboxParts() {
    return new SandboxParts(
        directory -> new SandboxFolder(directory, SelfSignedAuthority::new),
        Operator::start,
        Commands::view,
        List.of(SandboxSignIn::new));
  }

  private static FleetView view(WatchCaches caches) {
    return new CachedFleetView(caches, FileKinds.summarized());
  }

  private static SignOut signOut(KubeConnection hub, String system) {
    return new SignOut(new HubSessions(hub, system), new HubCodes(hub, system));
  }

  private static LockParts lockParts() {
    var clock = InstantSource.system();
    var useCase = new LockUser(new KubeMemberConnector(), clock, LockUser.RELOADING);
    return new LockParts(useCase, HubLocks::new, Commands::signOut, clock);
  }
}
