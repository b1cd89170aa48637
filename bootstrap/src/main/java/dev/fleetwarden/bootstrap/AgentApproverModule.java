package dev.fleetwarden.bootstrap;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.fleetwarden.application.certificate.ApproveAgentRequest;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.hub.certificate.AgentApprover;
import dev.fleetwarden.kubeclient.Mirrors;
import dev.fleetwarden.pki.certificate.BouncyCastlePki;

/** The controller {@code agent-csr-approver}. */
final class AgentApproverModule extends AbstractModule {
  @ProvidesIntoSet
  @Leading
  Service approver(Mirrors mirrors) {
    return new AgentApprover(mirrors, new ApproveAgentRequest(new BouncyCastlePki()));
  }
}
