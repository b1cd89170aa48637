package dev.fleetwarden.domain.certificate;

import java.util.List;
import java.util.Set;

/** A signing request, as the approver of Karmada's agents judges it. */
public record AgentRequest(
    String signerName, List<String> usages, String requester, Content content) {
  private static final String GROUP = "system:karmada:agents";
  private static final String NAME_PREFIX = "system:karmada:agent:";
  private static final Set<Set<String>> USAGES =
      Set.of(Set.copyOf(CertificateOrder.USAGES), Set.of("digital signature", "client auth"));

  /** What a well-formed request with a sound signature asks for. */
  public record Content(CertificateSubject subject, boolean hasAlternativeNames) {}

  /**
   * The subresources of {@code certificatesigningrequests}, one of which the requester must be
   * allowed to create. With none, the request is not an agent's and is left alone.
   */
  public List<String> sufficientRights() {
    var subject = content.subject();
    boolean isAgents =
        signerName.equals(CertificateOrder.CLIENT_SIGNER)
            && subject.organizations().equals(List.of(GROUP))
            && subject.commonName().startsWith(NAME_PREFIX)
            && !content.hasAlternativeNames()
            && USAGES.contains(Set.copyOf(usages));
    if (!isAgents) {
      return List.of();
    }
    return requester.equals(subject.commonName())
        ? List.of("selfclusteragent", "clusteragent")
        : List.of("clusteragent");
  }
}
