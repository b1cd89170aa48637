package dev.fleetwarden.web.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.access.signin.OidcSettings;
import dev.fleetwarden.domain.access.signin.ClaimMapping;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.web.provider.StandInProvider.Product;
import dev.fleetwarden.web.site.TestSite;
import dev.fleetwarden.web.site.Visitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** The whole site, signing in through a stand-in. */
public abstract class SingleSignOnFixture {
  protected static final Duration RECHECK = Duration.ofMinutes(5);

  @TempDir protected Path folder;
  @AutoClose protected StandInProvider provider;
  @AutoClose protected TestSite site;
  @AutoClose protected Visitor browser;

  protected void start(Product product, String... scopes) {
    start(product, "sub", List.of(scopes));
  }

  protected void start(Product product, String userClaim, List<String> scopes) {
    provider = new StandInProvider(product);
    var settings =
        new OidcSettings(
            provider.issuer(),
            "fleetwarden",
            folder.resolve("secret"),
            scopes,
            new ClaimMapping(userClaim, "groups", ""),
            Optional.empty());
    try {
      Files.writeString(settings.clientSecretFile(), StandInProvider.SECRET);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    site = new TestSite(folder, hub -> Optional.of(new OidcProvider(settings, hub, Map.of())));
    browser = site.visitor();
  }

  /** Opens the console, chooses single sign-on, and returns the page on which that ends. */
  protected HttpResponse<String> signIn(Visitor visitor) {
    return follow(visitor, Visitor.location(visitor.get("/console/")) + "&idp=oidc");
  }

  protected static HttpResponse<String> follow(Visitor visitor, String address) {
    var page = visitor.get(address, "Accept", "text/html");
    for (int hops = 0; page.statusCode() == 302; hops++) {
      assertThat(hops).as("redirects").isLessThan(10);
      page = visitor.get(Visitor.location(page), "Accept", "text/html");
    }
    return page;
  }

  /** The user and their groups, or the status with which the site refuses. */
  protected static String who(Visitor visitor) {
    var me = visitor.get("/console/api/access");
    if (me.statusCode() != 200) {
      return "" + me.statusCode();
    }
    try {
      var json = Json.MAPPER.readTree(me.body());
      return json.path("user").asText() + json.path("groups").toString().replace("\"", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same, once the provider's last answer is too old. */
  protected String later(Visitor visitor) {
    site.advance(RECHECK);
    return who(visitor);
  }
}
