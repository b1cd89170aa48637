package dev.fleetwarden.member.delivery;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;

@EnabledIfSystemProperty(
    named = "fleetwarden.k3s",
    matches = ".+",
    disabledReason = "needs a local Docker engine; run with -Pk3s")
class K3sMemberLinkTest extends RelayedContract {
  private static K3sContainer k3s;

  K3sMemberLinkTest() {
    super(
        k3s.getMappedPort(6443),
        k3s.getKubeConfigYaml().replace("https://localhost:", "https://127.0.0.1:"));
  }

  @BeforeAll
  static void start() {
    k3s = new K3sContainer(DockerImageName.parse(System.getProperty("fleetwarden.k3s")));
    k3s.start();
  }

  @AfterAll
  static void stop() {
    k3s.stop();
  }
}
