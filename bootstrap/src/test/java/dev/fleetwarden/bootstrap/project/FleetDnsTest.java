package dev.fleetwarden.bootstrap.project;

import static dev.fleetwarden.bootstrap.TestFleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.dns.DnsServer;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Programs;
import dev.fleetwarden.testkit.TestClusters;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class FleetDnsTest {
  @Test
  void answersForAMemberWhileItAsksForItEvenWithoutAConnection() {
    var member = TestClusters.member(2);
    var namespace = member.newNamespace("dns");
    try (var fleet = TestFleet.start("--dns-address=127.0.0.1:0", "--dns-domain=fleet.test")) {
      var port = String.valueOf(fleet.operator().get(DnsServer.class).port());
      Function<String, String> dig =
          service ->
              Command.run(
                      List.of(
                          Programs.require("dig").toString(),
                          "-r",
                          "@127.0.0.1",
                          "-p",
                          port,
                          "CNAME",
                          "%s.%s.svc.eu.%s.fleet.test".formatted(service, namespace, fleet.name())),
                      "")
                  .orThrow();
      Consumer<String> create =
          service ->
              member
                  .kubectl(
                      "create",
                      "service",
                      "externalname",
                      service,
                      "--external-name",
                      service + ".example",
                      "-n",
                      namespace)
                  .orThrow();
      create.accept("early");
      fleet.enrol("eu", member);
      fleet.awaitReason("MemberCluster", "eu", "Connected");
      eventually(() -> assertThat(dig.apply("early")).contains("NXDOMAIN"));

      fleet.patch("MemberCluster", "eu", "spec: {dns: true}");
      eventually(() -> assertThat(dig.apply("early")).contains("early.example."));

      fleet.putKubeconfig("eu-kubeconfig", "broken");
      fleet.awaitReason("MemberCluster", "eu", "InvalidKubeconfig");
      create.accept("late");
      assertThat(dig.apply("early")).contains("early.example.");

      fleet.putKubeconfig("eu-kubeconfig", member.kubeconfig());
      eventually(() -> assertThat(dig.apply("late")).contains("late.example."));

      fleet.delete("MemberCluster", "eu");
      eventually(() -> assertThat(dig.apply("early")).contains("NXDOMAIN"));
    }
  }
}
