package dev.fleetwarden.ocm.controlplane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.controlplane.Enrolment.Kept;
import dev.fleetwarden.domain.controlplane.ControlPlane.Wish;
import dev.fleetwarden.domain.controlplane.Decision.Stage;
import dev.fleetwarden.domain.controlplane.Progress.Pace;
import dev.fleetwarden.domain.controlplane.Release;
import dev.fleetwarden.domain.controlplane.Upgrade;
import dev.fleetwarden.domain.controlplane.rosa.LogForwarder;
import dev.fleetwarden.domain.controlplane.rosa.Registries;
import dev.fleetwarden.domain.controlplane.rosa.RosaBlueprint;
import dev.fleetwarden.domain.controlplane.rosa.SignIn;
import dev.fleetwarden.domain.controlplane.rosa.Site;
import dev.fleetwarden.ocm.simulator.Answer;
import dev.fleetwarden.ocm.simulator.Fault;
import dev.fleetwarden.testkit.controlplane.OcmDescription;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifeCycleTest {
  private static final String FORWARDERS = "/clusters/*/control_plane/log_forwarders";
  private static final String AUTHS = "external_auth_config/external_auths";

  @AutoClose private final Rig rig = new Rig(OneServerHost.nowhere());

  @Test
  void theDescriptionRefusesAMisspeltFieldAndAMissingKind() {
    var body = Trees.of("Cluster").set("/aws/subnet_id", "s").set("/region/id", "r").build();

    assertThat(
            OcmDescription.load().check("POST /clusters", Set.of("dry"), body, 201, body.path("")))
        .hasSize(3);
  }

  @Test
  void aClusterWithEverySettingIsCreatedAsAskedAndThenLeftAlone() {
    var network = new Site.Network("OVNKubernetes", "10.0.0.0/16", "10.128.0.0/14", "", 23);
    rig.site =
        new Site("eu-west-1", List.of(), List.of(), true, network)
            .on(List.of(new Site.Zone("a", "public", "private")));
    rig.channel = new RosaBlueprint.Channel("fast-4.20", "stable");
    rig.encryption =
        new RosaBlueprint.Encryption(
            true, "arn:aws:kms:eu-west-1:123456789012:key/" + UUID.randomUUID());
    rig.workers = new RosaBlueprint.Workers("m5.xlarge", 100, 2, 4);
    rig.tags = Map.of("team", "zoë");
    rig.registries = registries("b.example", "a.example");
    rig.forwarders = List.of(bucket(Set.of("api")));

    assertThat(rig.install().readiness().isReady()).isTrue();

    var cluster = rig.estate.cluster(Rig.NAME);
    assertThat(Trees.text(cluster, "/version/id")).isEqualTo("openshift-v4.20.0-fast");
    assertThat(Trees.text(cluster, "/properties/fleetwarden_owner")).isEqualTo("fleet/prod");
    assertThat(Trees.text(cluster, "/api/listening")).isEqualTo("internal");
    assertThat(Trees.texts(cluster.at("/aws/subnet_ids"))).containsExactly("private");
    assertThat(cluster.at("/aws/sts/operator_iam_roles")).hasSize(8);
    assertThat(rig.enrolled).isTrue();
    assertThat(rig.secrets.get(Kept.PASSWORD).value()).matches("(\\w{5}-){3}\\w{5}");

    assertThat(rig.pass().pace(rig.now())).isEqualTo(Pace.RESTING);
    assertThat(rig.calls).hasSize(2).allMatch(call -> call.method().equals("GET"));
  }

  @Test
  void editsAreSentAndRemovalsAreCleared() {
    rig.registries = registries("a.example");
    rig.forwarders = List.of(bucket(Set.of("api")));
    rig.install();

    rig.registries = Registries.UNSET;
    rig.autoNode = new RosaBlueprint.AutoNode(true, Rig.ROLE + "karpenter");
    rig.channel = new RosaBlueprint.Channel("", "fast");
    var logGroup =
        new LogForwarder(new LogForwarder.LogGroup(Rig.ROLE, "g"), Set.of("etcd"), Set.of());
    rig.forwarders = List.of(bucket(Set.of()), logGroup);
    rig.pass();
    assertThat(rig.writes())
        .containsExactly("PATCH " + FORWARDERS + "/*", "POST " + FORWARDERS, "PATCH /clusters/*");
    assertThat(rig.estate.cluster(Rig.NAME).path("registry_config").toString())
        .doesNotContain("example");

    rig.forwarders = List.of(logGroup);
    rig.pass();
    assertThat(rig.writes()).containsExactly("DELETE " + FORWARDERS + "/*");
  }

  @Test
  void anEditThatOcmCannotApplyIsReported() {
    rig.install();
    rig.site =
        new Site("us-east-1", List.of("s-2", "s-1"), List.of("a", "b"), true, Site.Network.UNSET);
    rig.tags = Map.of("new", "tag");

    assertThat(rig.pass().readiness().message())
        .endsWith("spec.region, spec.additionalTags, spec.endpointAccess");
    assertThat(rig.writes()).isEmpty();
  }

  @Test
  void aGatedUpgradeWaitsIsRescheduledAfterAFailureAndEnds() {
    rig.install();
    rig.version = "4.21.0";
    assertThat(rig.pass().readiness().message()).contains("removes deprecated APIs");
    assertThat(rig.writes()).isEmpty();

    rig.acknowledge = true;
    rig.pass();
    assertThat(rig.writes()).hasSize(2);
    assertThat(rig.pass().upgrade()).isEqualTo(new Upgrade.UnderWay("4.21.0", "scheduled"));
    assertThat(rig.writes()).isEmpty();

    rig.estate.endUpgrade(Rig.NAME, "failed");
    assertThat(rig.pass().pace(rig.now())).isEqualTo(Pace.WAITING);
    assertThat(rig.writes()).containsExactly("POST /clusters/*/control_plane/upgrade_policies");

    rig.estate.advance(Rig.STAGE.multipliedBy(2));
    assertThat(rig.pass().cluster().orElseThrow().version()).contains(Release.of("4.21.0"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"4.11.9", "4.99.0"})
  void aVersionThatCannotBeHostedCreatesNothing(String version) {
    rig.version = version;

    assertThat(rig.pass().readiness().message()).startsWith("spec.version");
    assertThat(rig.estate.names()).isEmpty();
  }

  @Test
  void aWithdrawnVersionStallsNothing() {
    rig.install();
    rig.estate.withdrawVersion("4.20.0");
    rig.age(Duration.ofHours(23));

    assertThat(rig.pass().readiness().isReady()).isTrue();
  }

  @Test
  void theTokenIsRenewedAndALostPasswordIsReplacedInOcmToo() {
    rig.install();
    var first = rig.secrets.get(Kept.KUBECONFIG).value();
    rig.age(Duration.ofHours(23));
    rig.pass();
    assertThat(rig.secrets.get(Kept.KUBECONFIG).value()).isNotEqualTo(first);
    assertThat(rig.writes()).isEmpty();

    rig.secrets.remove(Kept.PASSWORD);
    rig.pass();
    assertThat(rig.writes())
        .containsExactly("PATCH /clusters/*/identity_providers/*/htpasswd_users/*");
    assertThat(rig.pass().readiness().isReady()).isTrue();
  }

  @Test
  void aPasswordOnItsWayIsNotSentAgain() {
    rig.ocm.script("GET .*/oauth/authorize", 3, new Fault.Reply(Answer.error(401, "Not yet")));
    assertThat(rig.install().pace(rig.now())).isEqualTo(Pace.WAITING);

    rig.pass();
    assertThat(rig.writes()).isEmpty();
  }

  @Test
  void anAdminWhoCouldNotBeMadeIsNotLeftInTheGroup() {
    rig.ocm.script("POST .*/identity_providers", 1, new Fault.Reply(Answer.error(400, "No")));
    rig.install();

    assertThat(rig.estate.items(Rig.NAME, "groups/cluster-admins/users")).isEmpty();
    assertThat(rig.enrolled).isFalse();
  }

  @Test
  void externalSignInIsKeptCurrentAndBreakGlassIsRenewedWithoutWaiting() {
    rig.signIn = external("corp", "first", false);
    rig.ocm.script("POST .*/break_glass_credentials", 1, new Fault.LoseReply());
    rig.install();
    rig.signIn = external("corp", "first", true);
    assertThat(rig.pass().pace(rig.now())).isEqualTo(Pace.WAITING);
    assertThat(rig.secrets).isEmpty();
    assertThat(rig.estate.items(Rig.NAME, "break_glass_credentials")).hasSize(1);

    rig.estate.advance(Rig.STAGE);
    assertThat(rig.pass().readiness().isReady()).isTrue();
    assertThat(rig.secrets).containsOnlyKeys(Kept.KUBECONFIG, Kept.BOOTSTRAP_KUBECONFIG);

    rig.signIn = external("corp", "rotated", false);
    rig.pass();
    assertThat(rig.estate.items(Rig.NAME, AUTHS).toString())
        .contains("rotated", "email", "required_value");

    rig.signIn = external("renamed", "rotated", false);
    rig.age(Duration.ofHours(23));
    assertThat(rig.pass().grant()).isPresent();
    assertThat(rig.writes())
        .containsExactly(
            "POST /clusters/*/break_glass_credentials",
            "DELETE /clusters/*/" + AUTHS + "/corp",
            "POST /clusters/*/" + AUTHS);
  }

  @Test
  void aNamesakeIsNeitherManagedNorDeletedUntilItIsAdopted() {
    rig.install();
    rig.knownCluster = Optional.empty();
    rig.estate.edit(Rig.NAME, json -> json.withObject("/properties").remove("fleetwarden_owner"));
    assertThat(rig.pass().stage()).isEqualTo(Stage.CONFLICT);
    rig.wish = Wish.FORCE_DELETE;
    assertThat(rig.pass().isOver()).isTrue();
    assertThat(rig.writes()).isEmpty();

    rig.wish = Wish.KEEP;
    rig.adopt = true;
    rig.pass();
    assertThat(rig.pass().stage()).isEqualTo(Stage.RUNNING);
  }

  @Test
  void aClusterThatVanishedIsNotMadeAgain() {
    rig.install();
    rig.estate.vanish(Rig.NAME);

    assertThat(rig.pass().stage()).isEqualTo(Stage.VANISHED);
    assertThat(rig.estate.names()).isEmpty();
  }

  @Test
  void aClusterIsFoundAndDeletedAfterItsIdentityMovedToAnotherAccount() {
    rig.install();
    rig.account = "999999999999";
    rig.wish = Wish.DELETE;

    assertThat(rig.pass().isOver()).isFalse();
    assertThat(rig.writes()).containsExactly("DELETE /clusters/*");
    assertThat(rig.pass().isOver()).isFalse();
    assertThat(rig.writes()).isEmpty();
    rig.estate.advance(Rig.STAGE);
    assertThat(rig.pass().isOver()).isTrue();
  }

  @Test
  void theOauthServerIsBesideTheApi() {
    assertThat(AdminUsers.oauthBase("https://api.rapid.example:443"))
        .isEqualTo("https://oauth.rapid.example");
  }

  private static LogForwarder bucket(Set<String> groups) {
    return new LogForwarder(new LogForwarder.Bucket("logs", "p"), Set.of(), groups);
  }

  private static Registries registries(String... names) {
    var imports = Stream.of(names).map(name -> new Registries.Import(name, false));
    return new Registries(
        Map.of(names[0], "pem"),
        imports.collect(Collectors.toSet()),
        Set.of(names),
        Set.of(),
        Set.of());
  }

  private static SignIn external(String name, String secret, boolean applied) {
    var provider =
        new SignIn.Provider(
            name,
            "https://issuer.invalid",
            List.of("console"),
            "pem",
            List.of(
                new SignIn.Client("id", secret, "console", "openshift-console", List.of("email"))),
            Optional.empty(),
            Optional.empty(),
            List.of(new SignIn.Rule("tenant", "ours")));
    return new SignIn.External(Optional.of(provider), applied);
  }
}
