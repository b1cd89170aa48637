package dev.fleetwarden.bootstrap;

import dev.fleetwarden.application.certificate.join.Applicant;
import dev.fleetwarden.application.certificate.join.JoinClusters;
import dev.fleetwarden.application.certificate.join.LeaveFleet;
import dev.fleetwarden.application.review.PruneOrphans;
import dev.fleetwarden.cli.Terminal;
import dev.fleetwarden.cli.certificate.JoinCommand;
import dev.fleetwarden.cli.certificate.LeaveCommand;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.hub.certificate.Calls;
import dev.fleetwarden.hub.certificate.join.HubDepartures;
import dev.fleetwarden.hub.certificate.join.HubRoll;
import dev.fleetwarden.hub.certificate.join.KubeApplicant;
import dev.fleetwarden.kubeclient.KubeConnection;
import dev.fleetwarden.kubeclient.UserKubeconfig;
import dev.fleetwarden.pki.certificate.BouncyCastlePki;

/** {@code join} and {@code leave}, with their adapters. */
final class EnrolmentCommands implements JoinCommand.Parts {
  static LeaveCommand leave(Terminal terminal, PruneOrphans pruner) {
    return new LeaveCommand(
        terminal, (hub, fleet) -> new LeaveFleet(new HubDepartures(hub, fleet), pruner));
  }

  @Override
  public JoinClusters useCase(KubeConnection hub, JoinClusters.Terms terms) {
    return new JoinClusters(new BouncyCastlePki(), new HubRoll(hub, terms.fleet()), terms);
  }

  @Override
  public Applicant applicant(UserKubeconfig kubeconfig, String context, MemberName name) {
    return Calls.of(() -> new KubeApplicant(kubeconfig, context, name));
  }
}
