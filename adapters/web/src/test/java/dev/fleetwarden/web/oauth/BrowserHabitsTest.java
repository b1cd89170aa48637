package dev.fleetwarden.web.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.domain.access.signin.BearerToken;
import dev.fleetwarden.web.http.Params;
import dev.fleetwarden.web.provider.SingleSignOnFixture;
import dev.fleetwarden.web.provider.StandInProvider.Product;
import dev.fleetwarden.web.site.TestSite;
import dev.fleetwarden.web.site.Visitor;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tabs, double clicks, Back, and a provider that is down. */
class BrowserHabitsTest extends SingleSignOnFixture {
  @BeforeEach
  void start() {
    start(Product.KEYCLOAK);
  }

  @Test
  void aKubeconfigOutlastsASecondTabsSignInAndEndsWithSignOut() {
    var tabs = List.of(form("/console/"), form("/console/"));
    submit(tabs.get(0), "ann");
    var downloaded = download();

    assertThat(submit(tabs.get(1), "ann").statusCode()).isEqualTo(200);
    assertThat(site.owner(downloaded)).hasValue("ann");
    signOut();

    assertThat(site.owner(downloaded)).isEmpty();
    assertThat(site.sessions.all()).isEmpty();
  }

  @Test
  void anotherUsersSignInEndsTheOneThatItReplaces() {
    var tabs = List.of(form("/console/"), form("/console/"));
    submit(tabs.get(0), "ann");
    var downloaded = download();

    submit(tabs.get(1), "bob");

    assertThat(who(browser)).isEqualTo("bob[]");
    assertThat(site.owner(downloaded)).isEmpty();
  }

  @Test
  void aFormThatIsSentAgainLeadsWhereItLedBefore() {
    var form = form("/console/?page=access");
    submit(form, "ann");

    var again = submit(form, "ann");

    assertThat(again.statusCode()).isEqualTo(200);
    assertThat(again.uri()).hasPath("/console/").hasQuery("page=access");
    assertThat(site.sessions.all()).hasSize(1);
  }

  @Test
  void comingBackTwiceWithOneCodeEndsNothing() {
    var provider = Visitor.location(browser.get(form("/console/") + "&idp=oidc"));
    var fromProvider = Visitor.location(browser.get(provider));
    var callback = Visitor.location(browser.get(fromProvider));
    follow(browser, callback);

    for (var again : List.of(callback, fromProvider, provider)) {
      assertThat(follow(browser, again).statusCode()).as(again).isEqualTo(200);
      assertThat(who(browser)).isEqualTo("ann[sre]");
    }
    assertThat(site.sessions.all()).hasSize(1);
  }

  @Test
  void whileTheProviderIsDownOneCanSignOutAndUseAPassword() {
    signIn(browser);
    provider.close();
    site.advance(RECHECK);

    var page = follow(browser, "/console/");
    assertThat(page.statusCode()).isEqualTo(503);
    assertThat(page.body()).contains("action=\"/console/sign-out\"");
    signOut();
    submit(form("/console/"), "bob");

    assertThat(who(browser)).isEqualTo("bob[]");
    assertThat(site.sessions.all()).hasSize(1);
  }

  @Test
  void singleSignOnThatIsDownLeadsBackToTheForm() {
    provider.close();

    var page = signIn(browser);

    assertThat(page.statusCode()).isEqualTo(503);
    assertThat(page.body()).contains("no usable answer", "name=\"password\"");
  }

  private String form(String start) {
    return Visitor.location(browser.get(start));
  }

  private HttpResponse<String> submit(String form, String user) {
    var fields = Params.NONE.with("username", user).with("password", TestSite.PASSWORD).encode();
    return follow(
        browser, Visitor.location(browser.post(form, fields, "Origin", site.hub.origin())));
  }

  private BearerToken download() {
    var file = browser.post("/console/api/kubeconfig", "", "Origin", site.hub.origin()).body();
    return new BearerToken(
        Pattern.compile("sha256~[\\w-]+")
            .matcher(file)
            .results()
            .findFirst()
            .orElseThrow()
            .group());
  }

  private void signOut() {
    browser.post("/console/sign-out", "", "Origin", site.hub.origin());
  }
}
