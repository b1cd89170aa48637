package dev.fleetwarden.member.delivery;

import dev.fleetwarden.testkit.TestClusters;

class KubeMemberLinkTest extends RelayedContract {
  KubeMemberLinkTest() {
    super(TestClusters.member(2).server().getPort(), TestClusters.member(2).kubeconfig());
  }
}
