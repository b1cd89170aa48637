package dev.fleetwarden.bootstrap.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.bootstrap.Commands;
import dev.fleetwarden.bootstrap.TestCli;
import dev.fleetwarden.bootstrap.TestFleet;
import dev.fleetwarden.bootstrap.sandbox.LoopbackSite;
import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.kubeclient.config.ClientCredentials;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeserver.Ports;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.ConnectProxy;
import dev.fleetwarden.testkit.MockProviders;
import dev.fleetwarden.testkit.Programs;
import dev.fleetwarden.testkit.TestClusters;
import dev.fleetwarden.testkit.TestTls;
import java.io.IOException;
import java.io.StringWriter;
import java.net.CookieManager;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.http.MockWebServerWrapper;
import no.nav.security.mock.oauth2.http.Ssl;
import no.nav.security.mock.oauth2.http.SslKeystore;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import no.nav.security.mock.oauth2.token.OAuth2TokenProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * From a terminal through a browser to an OpenID provider with an authority of its own, and back.
 */
class BrowserSignInTest {
  private static final Pattern PAGE = Pattern.compile("https://\\S+/oauth/authorize\\S+");

  @TempDir private static Path files;

  @AutoClose("shutdown")
  private static MockOAuth2Server provider;

  @AutoClose private static TestFleet fleet;
  @AutoClose private static ConnectProxy proxy;
  private static LoopbackSite site;

  @TempDir private Path home;

  @BeforeAll
  static void warmUp() throws Exception {
    var first = new MockOAuth2Server();
    first.start(InetAddress.getLoopbackAddress(), 0);
    MockProviders.warmUp(first.issuerUrl("default").uri());
    first.shutdown();
  }

  @BeforeAll
  static void start() throws Exception {
    TestClusters.startHubAndMembers(1);
    fleet = TestFleet.on(TestClusters.hub(), "--member-domain=members.test");
    site =
        LoopbackSite.create(files, Ports.take(), List.of(), "*." + fleet.name() + ".members.test");
    proxy = new ConnectProxy(site.port());
    var pair =
        ClientCredentials.certificate(
            Files.readString(files.resolve("tls.crt")), Files.readString(files.resolve("tls.key")));
    var store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry(
        "provider", pair.key(), new char[0], pair.chain().toArray(X509Certificate[]::new));
    var https = new MockWebServerWrapper(new Ssl(new SslKeystore("", store)));
    var ann =
        new DefaultOAuth2TokenCallback(
            "default", "1234", "JWT", null, Map.of("login", "ann", "teams", List.of("sre")));
    provider =
        new MockOAuth2Server(
            new OAuth2Config(
                false, null, null, false, new OAuth2TokenProvider(), Set.of(ann), https));
    provider.start(InetAddress.getLoopbackAddress(), 0);

    var flags = new ArrayList<>(site.flags());
    flags.removeIf(flag -> flag.startsWith("--htpasswd-file"));
    flags.addAll(
        List.of(
            "--oidc-issuer-url=" + provider.issuerUrl("default"),
            "--oidc-client-id=fleetwarden",
            "--oidc-client-secret-file=" + Files.writeString(files.resolve("secret"), "s3cret\n"),
            "--oidc-ca-file=" + site.authority(),
            "--oidc-username-claim=login",
            "--oidc-groups-claim=teams",
            "--oidc-prefix=corp:"));
    flags.forEach(fleet::addFlag);
    fleet.startOperator();
    PublicEndpoint.open(fleet, "one", TestClusters.member(1));
  }

  @Test
  void ocLogsInOnTheWeb() throws Exception {
    var server = site.url().withHost("one." + fleet.name() + ".members.test").origin();
    var authority = "--certificate-authority=" + site.authority();
    var refused = Command.run(oc("login", server, authority, "-u", "ann", "-p", "x"), "");
    assertThat(refused.out() + refused.err()).contains("takes no passwords");

    // oc gives up unless it can start a browser.
    Files.createSymbolicLink(home.resolve("xdg-open"), Programs.require("true"));
    var output = home.resolve("output");
    var login =
        oc("login", server, authority, "--web")
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      visit(() -> Files.readString(output));
      assertThat(login.waitFor(TestFleet.TIMEOUT)).isTrue();
    } finally {
      login.destroy();
    }
    assertThat(output).content().contains("Login successful");
    assertThat(Command.run(oc("auth", "whoami"), "").orThrow()).contains("corp:ann", "corp:sre");
  }

  @Test
  void anExpiredSignInIsRenewedForAPersonAndRefusedForAScript() throws Exception {
    var url = site.url().origin();
    var environment = new Workstation(home, proxy).environment();
    throughBrowser(environment, "login", url, "--certificate-authority=" + site.authority());
    var first = tokenIn(TestCli.run(environment, "", "credential", url).orThrow());

    try (var saved = Files.list(home.resolve(".kube/fleetwarden"))) {
      var file = saved.findFirst().orElseThrow();
      Files.writeString(
          file,
          Files.readString(file).replaceFirst("\"expiresAt\":\"\\d{4}", "\"expiresAt\":\"2000"));
    }
    assertThat(TestCli.run(environment, "", "credential", url).err())
        .contains("expired", "run fleetwarden login");

    var attended =
        Map.of(
            "HOME", home.toString(), "KUBERNETES_EXEC_INFO", "{\"spec\": {\"interactive\": true}}");
    var second = tokenIn(throughBrowser(attended, "credential", url));
    assertThat(second).isNotEqualTo(first);
    assertThat(new PublicEndpoint(site).owner(second)).hasValue("corp:ann");

    TestCli.run(environment, first.value() + "\n", "login", url, "--token-stdin").orThrow();
    assertThat(tokenIn(TestCli.run(environment, "", "credential", url).orThrow())).isEqualTo(first);
    assertThat(new PublicEndpoint(site).owner(second))
        .as("the sign-in that was replaced")
        .isEmpty();
  }

  private static String throughBrowser(Map<String, String> environment, String... arguments)
      throws Exception {
    var out = new StringWriter();
    var err = new StringWriter();
    var run =
        new FutureTask<>(
            () -> Commands.cli(TestCli.terminal(environment, "", out, err)).execute(arguments));
    Thread.startVirtualThread(run);
    try {
      visit(err::toString);
      assertThat(run.get(TestFleet.TIMEOUT.toSeconds(), TimeUnit.SECONDS)).as("%s", err).isZero();
    } finally {
      run.cancel(true);
    }
    return out.toString();
  }

  /** Opens the address that is printed, chooses single sign-on, and follows where that leads. */
  private static void visit(Callable<String> printed) throws Exception {
    TestFleet.eventually(() -> assertThat(printed.call()).containsPattern(PAGE));
    var page = PAGE.matcher(printed.call()).results().findFirst().orElseThrow().group();
    try (var browser =
        HttpClient.newBuilder()
            .sslContext(TestTls.trusting(Files.readString(site.authority())))
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .followRedirects(HttpClient.Redirect.ALWAYS)
            .build()) {
      var request =
          HttpRequest.newBuilder(URI.create(page + "&idp=oidc")).timeout(TestFleet.TIMEOUT).build();
      var last = browser.send(request, HttpResponse.BodyHandlers.ofString());
      assertThat(last.uri().getPath()).as(last.body()).isEqualTo("/callback");
    }
  }

  private static BearerToken tokenIn(String credential) throws IOException {
    return new BearerToken(Json.MAPPER.readTree(credential).at("/status/token").asText());
  }

  private ProcessBuilder oc(String... arguments) {
    var command =
        new ProcessBuilder(
            Stream.concat(Stream.of(Programs.require("oc").toString()), Stream.of(arguments))
                .toList());
    command.environment().clear();
    command
        .environment()
        .putAll(
            Map.of("HOME", home.toString(), "PATH", home.toString(), "HTTPS_PROXY", proxy.url()));
    return command;
  }
}
