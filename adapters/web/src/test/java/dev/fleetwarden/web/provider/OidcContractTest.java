package dev.fleetwarden.web.provider;

import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import dev.fleetwarden.application.access.signin.ExternalProvider;
import dev.fleetwarden.application.access.signin.ExternalProviderContract;
import dev.fleetwarden.application.access.signin.OidcSettings;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.ClaimMapping;
import dev.fleetwarden.testkit.MockProviders;
import dev.fleetwarden.web.http.Params;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Against mock-oauth2-server, an OpenID provider written by others. */
class OidcContractTest extends ExternalProviderContract {
  @AutoClose("shutdown")
  private final MockOAuth2Server server =
      new MockOAuth2Server(new OAuth2Config(false, null, null, true));

  private final OidcProvider provider;

  OidcContractTest(@TempDir Path folder) throws IOException {
    server.start(InetAddress.getLoopbackAddress(), 0);
    var settings =
        new OidcSettings(
            server.issuerUrl("default").uri(),
            "fleetwarden",
            Files.writeString(
                folder.resolve("secret"), "\uFEFFs3cret\r\n", StandardCharsets.UTF_16LE),
            List.of(),
            new ClaimMapping("sub", "groups", ""),
            Optional.empty());
    provider = new OidcProvider(settings, new PublicUrl("https://hub.invalid"), Map.of());
  }

  @BeforeAll
  static void warmUp() throws Exception {
    var first = new MockOAuth2Server();
    first.start(InetAddress.getLoopbackAddress(), 0);
    MockProviders.warmUp(first.issuerUrl("default").uri());
    first.shutdown();
  }

  @Override
  protected ExternalProvider provider() {
    return provider;
  }

  @Override
  protected String visit(URI page, Person person) {
    server.enqueueCallback(
        new DefaultOAuth2TokenCallback(
            "default", person.name(), "JWT", null, Map.of("groups", List.copyOf(person.groups()))));
    try {
      var request = new HTTPRequest(HTTPRequest.Method.GET, page);
      request.setFollowRedirects(false);
      return Params.decode(request.send().getLocation().getRawQuery()).require("code");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void disconnect() {
    server.shutdown();
  }
}
