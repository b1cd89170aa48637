package dev.fleetwarden.bootstrap.operator;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.application.certificate.ApproveAgentRequest;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.certificate.AgentCsrController;
import dev.fleetwarden.kubeclient.watch.WatchCaches;
import dev.fleetwarden.pki.certificate.BouncyCastlePki;

/** The controller {@code agent-csr-approver}. */
final class AgentApproverModule extends AbstractModule {
  @ProvidesIntoSet
  @LeaderOnly
  Service controller(WatchCaches caches) {
    return new AgentCsrController(caches, new ApproveAgentRequest(new BouncyCastlePki()));
  }
}
