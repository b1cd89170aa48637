package dev.fleetwarden.kubeclient.config;

import static dev.fleetwarden.kubeclient.transport.KubeFixtures.access;
import static dev.fleetwarden.kubeclient.transport.KubeFixtures.base64;
import static dev.fleetwarden.kubeclient.transport.KubeFixtures.clusterOf;
import static dev.fleetwarden.kubeclient.transport.KubeFixtures.kubeconfig;
import static dev.fleetwarden.kubeclient.transport.KubeFixtures.userOf;
import static dev.fleetwarden.kubeclient.transport.KubeFixtures.userWith;
import static dev.fleetwarden.kubeclient.transport.KubeFixtures.whoAmI;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.domain.fleet.ConnectionState;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.resource.TextBytes;
import dev.fleetwarden.kubeclient.transport.StubServer;
import dev.fleetwarden.pki.Keys;
import dev.fleetwarden.pki.controlplane.SelfSignedAuthority;
import dev.fleetwarden.testkit.TestCluster;
import dev.fleetwarden.testkit.TestClusters;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeconfigsTest {
  private static final TestCluster CLUSTER = TestClusters.hub();
  private static final String ANN = userOf(CLUSTER, "ann", "system:masters");
  private static final String PLAIN = kubeconfig(clusterOf(CLUSTER), ANN);
  private static final String SECRET = "s3cr3t";

  static Stream<Arguments> waysToSave() throws IOException {
    var tree = Json.serialization().unmarshal(PLAIN, JsonNode.class);
    var json = Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(tree);
    var block = Json.serialization().asYaml(tree);
    var merged = "x-user: &ann {" + ANN + "}\n" + kubeconfig(clusterOf(CLUSTER), "<<: *ann");
    return Stream.of(
        arguments("as it is", PLAIN.getBytes(UTF_8)),
        arguments("block style", ("# zoë 🚀\n" + block).getBytes(UTF_8)),
        arguments(
            "a block scalar",
            block.replaceAll("(key-data:) \"(.*)\"", "$1 |\n      $2").getBytes(UTF_8)),
        arguments("JSON", tree.toString().getBytes(UTF_8)),
        arguments("JSON with tabs", json.replace("  ", "\t").getBytes(UTF_8)),
        arguments("CRLF", block.replace("\n", "\r\n").getBytes(UTF_8)),
        arguments("a BOM", ("\uFEFF" + PLAIN).getBytes(UTF_8)),
        arguments("UTF-16 LE", ("\uFEFF" + PLAIN).getBytes(StandardCharsets.UTF_16LE)),
        arguments("UTF-16 BE", PLAIN.getBytes(StandardCharsets.UTF_16)),
        arguments("document markers", ("---\n" + PLAIN + "---\n").getBytes(UTF_8)),
        arguments(
            "a binary tag",
            block.replace("authority-data: ", "authority-data: !!binary ").getBytes(UTF_8)),
        arguments(
            "unknown and empty fields",
            kubeconfig(
                    clusterOf(CLUSTER)
                        + ", proxy-url: '', new: {a: [1]}, extensions: [{name: e, extension: {kind: Pod, apiVersion: v1, spec: 1}}]",
                    ANN + ", exec: null, tokenFile: ''")
                .getBytes(UTF_8)),
        arguments("a merge key", merged.getBytes(UTF_8)),
        arguments("no current context", PLAIN.replace("current-context: x", "").getBytes(UTF_8)),
        arguments("a trailing slash", PLAIN.replace("', cert", "/', cert").getBytes(UTF_8)),
        arguments("no scheme", PLAIN.replace("https://", "").getBytes(UTF_8)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("waysToSave")
  void connectsHoweverItWasSaved(String way, byte[] text) {
    assertThat(whoAmI(Kubeconfigs.untrusted(text, null))).as(way).isEqualTo("ann");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("waysToSave")
  void anEditChangesTheCredentialAlone(String way, byte[] text) {
    var now = Instant.now();
    var bob =
        CLUSTER.authority().client("bob", List.of(), now.minusSeconds(9), now.plusSeconds(99));

    var edited =
        KubeconfigText.replace(
            text, null, KubeconfigText.certificate(bob.certificatePem(), bob.keyPem()));

    assertThat(whoAmI(Kubeconfigs.untrusted(edited, null))).as(way).isEqualTo("bob");
    assertThat(withoutCredential(edited)).isEqualTo(withoutCredential(text));
  }

  @Test
  void aCreatedKubeconfigReadsBackTheSame() {
    var more = ", tls-server-name: api.test, proxy-url: 'http://u:p@127.0.0.1:1'";
    var original = access(kubeconfig(clusterOf(CLUSTER) + more, "token: abc"));

    var text = KubeconfigText.create("no", original.endpoint(), KubeconfigText.token("abc"));

    assertThat(Kubeconfigs.untrusted(text, "no")).isEqualTo(original);
  }

  @Test
  void kubectlReadsACreatedKubeconfig(@TempDir Path folder) throws IOException {
    var account = CLUSTER.newNamespace("created");
    CLUSTER.kubectl("create", "serviceaccount", "reader", "-n", account).orThrow();
    var token = CLUSTER.kubectl("create", "token", "reader", "-n", account).orThrow().strip();
    var text = KubeconfigText.create("c", access(PLAIN).endpoint(), KubeconfigText.token(token));
    var file = Files.write(folder.resolve("config"), text);

    assertThat(CLUSTER.kubectl("auth", "whoami", "--kubeconfig=" + file).orThrow())
        .contains(account + ":reader");
  }

  @Test
  void aTokenOfDigitsKeepsItsSpelling() throws IOException {
    var access = access(kubeconfig(clusterOf(CLUSTER), "token: 0123.10"));

    assertThat(access.credentials().current().token()).contains("0123.10");
  }

  static Stream<Arguments> keys() throws Exception {
    var generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    var rsa = generator.generateKeyPair();
    var p384 = KeyPairGenerator.getInstance("EC").generateKeyPair();
    var ed25519 = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    var ec = Keys.p256();
    var pkcs1 = PrivateKeyInfo.getInstance(rsa.getPrivate().getEncoded()).getPrivateKey();
    var sec1 = dev.fleetwarden.pki.PemOutput.privateKey(ec);
    var parameters = block("EC PARAMETERS", HexFormat.of().parseHex("06082a8648ce3d030107"));
    return Stream.of(
        arguments("RSA, PKCS#1", rsa, block("RSA PRIVATE KEY", pkcs1.getOctets())),
        arguments("RSA, PKCS#8", rsa, pkcs8(rsa)),
        arguments("P-256, SEC 1", ec, sec1),
        arguments("P-256, after its parameters", ec, parameters + sec1),
        arguments("P-256, CRLF", ec, sec1.replace("\n", "\r\n")),
        arguments("P-256, indented", ec, sec1.indent(2)),
        arguments(
            "P-256, after a block that is cut short", ec, sec1.substring(0, 60) + "\n" + sec1),
        arguments("P-256, PKCS#8", ec, pkcs8(ec)),
        arguments("P-384, SEC 1", p384, dev.fleetwarden.pki.PemOutput.privateKey(p384)),
        arguments("Ed25519", ed25519, pkcs8(ed25519)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("keys")
  void connectsWithEachKindOfKey(String kind, KeyPair pair, String key) throws Exception {
    var root = CLUSTER.authority().root();
    var certificate =
        new JcaX509v3CertificateBuilder(
                root.certificate(),
                BigInteger.TEN,
                root.certificate().getNotBefore(),
                root.certificate().getNotAfter(),
                new X500Name("CN=keyed"),
                pair.getPublic())
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(root.key()));
    var user = userWith(block("CERTIFICATE", certificate.getEncoded()), key);

    assertThat(whoAmI(access(kubeconfig(clusterOf(CLUSTER), user)))).as(kind).isEqualTo("keyed");
  }

  @Test
  void impersonates() {
    var user = ANN + ", as: zoë, as-groups: [a], as-user-extra: {example.com/k: [v]}";
    assertThat(whoAmI(access(kubeconfig(clusterOf(CLUSTER), user)))).isEqualTo("zoë");
  }

  @Test
  void checksTheServerUnderItsTlsServerName() {
    var named = clusterOf(CLUSTER) + ", tls-server-name: ";
    assertThat(whoAmI(access(kubeconfig(named + "localhost", ANN)))).isEqualTo("ann");
    assertThatThrownBy(() -> whoAmI(access(kubeconfig(named + "other.test", ANN))))
        .hasMessage("the server's certificate is for another name");
  }

  @Test
  void trustsTheGivenAuthorityAloneUnlessToldToTrustAnyone() {
    var server = "server: '" + CLUSTER.server() + "', ";
    var other = base64(new SelfSignedAuthority("other").root().certificatePem());
    assertThatThrownBy(
            () -> whoAmI(access(kubeconfig(server + "certificate-authority-data: " + other, ANN))))
        .hasMessage("the server's certificate is not signed by a trusted authority");
    assertThat(whoAmI(access(kubeconfig(server + "insecure-skip-tls-verify: yes", ANN))))
        .isEqualTo("ann");
  }

  @ParameterizedTest
  @CsvSource({
    "http://u:p%40ss@, Proxy-Authorization: Basic dTpwQHNz",
    "https://, CONNECT localhost:",
    "socks5://, localhost"
  })
  void goesThroughItsProxy(String prefix, String expected) throws Exception {
    var loopback = InetAddress.getLoopbackAddress();
    var listener =
        prefix.startsWith("https")
            ? StubServer.tls(CLUSTER.authority().serving(List.of("127.0.0.1")))
                .getServerSocketFactory()
                .createServerSocket(0, 1, loopback)
            : new ServerSocket(0, 1, loopback);
    try (var proxy = new StubProxy(listener, CLUSTER.server().getPort())) {
      var cluster =
          clusterOf(CLUSTER).replace("127.0.0.1", "localhost")
              + ", proxy-url: '%s127.0.0.1:%d'".formatted(prefix, proxy.port());

      assertThat(whoAmI(access(kubeconfig(cluster, ANN)))).isEqualTo("ann");
      assertThat(proxy.asked.getFirst()).contains(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exec: {command: s3cr3t}",
        "auth-provider: {name: s3cr3t}",
        "tokenFile: /s3cr3t",
        "client-certificate: s3cr3t",
        "token: t, client-key: s3cr3t"
      })
  void refusesWhatWouldTouchThisMachine(String user) {
    assertRefused(
        kubeconfig(clusterOf(CLUSTER), user), ConnectionState.Cause.UNSAFE_KUBECONFIG, "names");
  }

  static Stream<Arguments> broken() {
    var cluster = clusterOf(CLUSTER);
    var certificate = CLUSTER.caPem();
    var bomb = new StringBuilder("a0: &a0 [x, x, x, x, x, x, x, x, x]\n");
    for (int i = 1; i < 30; i++) {
      bomb.append("a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ", ").repeat(9)));
    }
    return Stream.of(
        arguments(
            bomb + kubeconfig(cluster + ", extensions: [{extension: *a29}]", ""),
            "aliases expand too far"),
        arguments(kubeconfig(cluster, "as-groups: &a [*a]"), "nested too deeply"),
        arguments("users: [" + SECRET + "]", "an item of users is not a mapping"),
        arguments(kubeconfig(cluster, "token: [" + SECRET + "]"), "token is not text"),
        arguments(
            kubeconfig(cluster, "as-user-extra: {" + SECRET + ": a}"),
            "a field of as-user-extra is not a list"),
        arguments(
            kubeconfig(cluster + ", disable-compression: " + SECRET, ""), "neither true nor false"),
        arguments("", "has no context"),
        arguments(SECRET, "is not a mapping"),
        arguments("users:\n- token: \"" + SECRET, "not valid YAML (line 2)"),
        arguments("[".repeat(100_000), "not valid YAML"),
        arguments("clusters: " + SECRET, "clusters is not a list"),
        arguments(PLAIN.replace("context: x", "context: " + SECRET), "current-context is not"),
        arguments(PLAIN.replace("user: u}", "user: " + SECRET + "}"), "does not define the user"),
        arguments(kubeconfig("", ""), "has no server"),
        arguments(kubeconfig("server: 'ftp://" + SECRET + "'", ""), "not an http or https"),
        arguments(kubeconfig(cluster + ", insecure-skip-tls-verify: true", ""), "exclude each"),
        arguments(kubeconfig(cluster, "token: \"" + SECRET + "\\nX: y\""), "no header can carry"),
        arguments(kubeconfig(cluster, "client-certificate-data: '!'"), "not valid base64"),
        arguments(
            kubeconfig(cluster, userWith(certificate.substring(0, 200), SECRET)),
            "no complete PEM"),
        arguments(
            kubeconfig(cluster, userWith(certificate.replace("MII", "M=I"), SECRET)),
            "is damaged PEM"),
        arguments(kubeconfig(cluster, userWith(certificate, pkcs8(Keys.p256()))), "not match"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("broken")
  void namesTheFaultAndQuotesNothing(String text, String fault) {
    assertRefused(text, ConnectionState.Cause.INVALID_KUBECONFIG, fault);
  }

  @Test
  void accessIsAValueThatHidesItsCredential() {
    var text = kubeconfig(clusterOf(CLUSTER), ANN + ", token: " + SECRET);
    assertThat(access(text)).isEqualTo(access("# edited\n" + text)).isNotEqualTo(access(PLAIN));
    assertThat(access(text) + " " + access(text).credentials()).doesNotContain(SECRET);
  }

  @Test
  void findsTheKeyOfASecret() {
    assertThat(Kubeconfigs.keyIn(secret("a", "value"), "a")).isEqualTo("a");
    assertThat(Kubeconfigs.keyIn(secret("kubeconfig", "value"), null)).isEqualTo("value");
    assertThat(Kubeconfigs.keyIn(secret("a", "kubeconfig"), null)).isEqualTo("kubeconfig");
    assertThat(Kubeconfigs.fromSecret(secret("a"), null, "x")).isEqualTo(access(PLAIN));
    assertThatThrownBy(() -> Kubeconfigs.keyIn(secret("a", "b"), null))
        .hasMessageContaining("several keys");
    assertThatThrownBy(() -> Kubeconfigs.keyIn(secret("value"), "a"))
        .hasMessage("Secret s has no key \"a\"");
  }

  private static void assertRefused(String text, ConnectionState.Cause cause, String fault) {
    assertThatThrownBy(() -> access(text))
        .hasMessageContaining(fault)
        .hasMessageNotContaining(SECRET)
        .hasNoCause()
        .isInstanceOfSatisfying(
            KubeconfigException.class, e -> assertThat(e.asDown().cause()).isEqualTo(cause));
  }

  private static String withoutCredential(byte[] text) {
    return HexFormat.of().formatHex(text, 0, 3)
        + TextBytes.decode(text)
            .replaceAll("(client-\\w+-data\\W+)[\\w+/=]+", "$1")
            .replace("|\n      ", "");
  }

  private static Secret secret(String... keys) {
    var secret = new SecretBuilder().withNewMetadata().withName("s").endMetadata();
    Stream.of(keys).forEach(key -> secret.addToData(key, base64(PLAIN)));
    return secret.build();
  }

  private static String pkcs8(KeyPair pair) {
    return block("PRIVATE KEY", pair.getPrivate().getEncoded());
  }

  private static String block(String label, byte[] der) {
    return dev.fleetwarden.pki.PemOutput.block(label, der);
  }
}
