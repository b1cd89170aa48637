package dev.fleetwarden.web.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import dev.fleetwarden.application.access.signin.OidcSettings;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.ClaimMapping;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.site.Visitor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProviderProxyTest {
  private static final String VERIFIER = "v".repeat(43);

  @TempDir private Path folder;

  @Test
  void discoveryTokensKeysAndUserinfoAllGoThroughTheProxy() throws Exception {
    try (var okta = new StandInProvider(StandInProvider.Product.OKTA)) {
      var proxy = okta.hideBehindProxy();
      var provider =
          provider(okta.issuer(), Map.of("http_proxy", proxy, "NO_PROXY", "other.invalid"));

      var page = provider.signInPage("state", VERIFIER, Set.of());
      var visit =
          new HTTPRequest(
              HTTPRequest.Method.GET,
              URI.create(proxy + page.getRawPath() + "?" + page.getRawQuery()));
      visit.setFollowRedirects(false);
      var code = Params.decode(visit.send().getLocation().getRawQuery()).require("code");

      assertThat(provider.complete(code, VERIFIER).person().groups()).containsExactly("sre");
    }
  }

  @Test
  void httpsIsTunnelledWithTheProxysPassword() throws Exception {
    try (var proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var heard =
          new FutureTask<>(
              () -> {
                try (var socket = proxy.accept()) {
                  return Visitor.head(socket);
                }
              });
      Thread.startVirtualThread(heard);
      var provider =
          provider(
              URI.create("https://provider.invalid"),
              Map.of("HTTPS_PROXY", "http://hub:pw@127.0.0.1:" + proxy.getLocalPort()));

      assertThatThrownBy(() -> provider.signInPage("state", VERIFIER, Set.of()))
          .isInstanceOf(Unavailable.class)
          .hasMessageNotContaining("pw@");
      assertThat(heard.get(30, TimeUnit.SECONDS))
          .startsWith("CONNECT provider.invalid:443 ")
          .contains("Proxy-Authorization: " + okhttp3.Credentials.basic("hub", "pw"));
    }
  }

  private OidcProvider provider(URI issuer, Map<String, String> environment) throws IOException {
    var secret = Files.writeString(folder.resolve("secret"), StandInProvider.SECRET);
    var settings =
        new OidcSettings(
            issuer,
            "fleetwarden",
            secret,
            List.of(),
            new ClaimMapping("sub", "groups", ""),
            Optional.empty());
    return new OidcProvider(settings, new PublicUrl("https://hub.invalid"), environment);
  }
}
