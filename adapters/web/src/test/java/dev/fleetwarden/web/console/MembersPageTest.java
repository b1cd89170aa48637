package dev.fleetwarden.web.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.fleet.FleetOverview;
import dev.fleetwarden.domain.fleet.FleetName;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

class MembersPageTest extends ConsoleFixture {
  @Test
  void aThousandMembersAreSearchedAndFollowedLiveByKeyboardAlone() {
    show(SampleFleet.of(1000));
    signIn("ann", "/console/");
    browser.awaitText("#tally", "1,000 members");
    Chromium.patiently()
        .until(
            () -> {
              browser.driver.executeScript("document.querySelector('.scroll').scrollTop = 1e9");
              return browser.texts(ROWS).size() == 1000;
            });

    var name = SampleFleet.member(998);
    browser.press("/", name);
    browser.awaitCount(ROWS, 1);
    browser.press(Keys.TAB, Keys.TAB, Keys.END, Keys.ARROW_LEFT, Keys.ARROW_LEFT);
    show(SampleFleet.of(1000, 998));
    browser.awaitText(".matrix tbody :focus", "Failed");

    browser.press(Keys.ENTER);
    browser.awaitText(
        "#drawer",
        "oncall on " + name,
        "Conflict",
        "ClusterRole/oncall-debug",
        SampleFleet.CONFLICT);
    show(SampleFleet.of(1000));
    browser.awaitText("#drawer .badge", "Synced");
    browser.press(Keys.ESCAPE);
    browser.awaitText(".matrix tbody :focus", "Synced");

    show(SampleFleet.of(1000, 500));
    open("q=conflict");
    browser.awaitCount(ROWS, 1);
    assertThat(browser.texts(ROWS)).containsExactly(SampleFleet.member(500));
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void theAllClearWaitsForEverySourceOfTroubleAndForALiveView() {
    show(SampleFleet.of(3));
    signIn("ann", "/console/?problems=1");
    browser.awaitText(".empty", "Nothing needs attention");

    site.view.setDown(true);
    browser.awaitText(".empty", "Not known");

    site.view.setDown(false);
    show(SampleFleet.troubled());
    browser.awaitText(
        "#concerns", "legacy", "Invalid", "retired", "Withdrawal held", "old-ci", "Expired");
    assertThat(browser.texts(".empty")).isEmpty();
    assertThat(browser.texts(ROWS)).containsExactly("leaving", "narrow", "twin");
  }

  @Test
  void aPanelSaysWhyACellIsEmptyAndHowManyCausesItLacks() {
    show(SampleFleet.troubled());
    signIn("ann", "/console/");
    browser.find("[data-member=twin][data-policy='RBACCatalog/oncall']").click();
    browser.awaitText("#drawer", "under another name");

    browser.find("[data-member=narrow][data-policy='RBACCatalog/oncall']").click();
    browser.awaitText("#drawer", "Failed", "ClusterRole/role-19", "5 more");
    browser.find("thead [data-policy='RBACCatalog/oncall']").click();
    browser.awaitText("#drawer", "5 more");
  }

  @Test
  void anOpenPanelSaysThatItIsNotLive() throws IOException {
    show(SampleFleet.of(3));
    signIn("ann", "/console/");
    for (int width : List.of(1440, 390)) {
      site.view.setDown(false);
      browser.resize(width, 800);
      open("");
      browser.find(".matrix tbody button").click();
      browser.awaitText("#drawer", "Connected");
      site.view.setDown(true);

      browser.awaitText("#drawer", "Not live");
      assertThat(browser.isInSight("#drawer .live")).isTrue();
      assertThat(browser.find("#drawer section").getCssValue("filter")).contains("grayscale");
      browser.photograph("stale-" + width);
    }
  }

  @Test
  void aLinkOpensTheSameFleetSearchAndPanel() {
    show(SampleFleet.of(3, 2));
    signIn("ann", "/console/");
    browser.find("#search").sendKeys("conflict");
    browser.find(".matrix tbody .badge.bad").click();
    show(new FleetOverview.Builder(new FleetName("earlier")).build());

    followLink();

    browser.awaitText("#drawer", "oncall on " + SampleFleet.member(2));
    assertThat(browser.texts(ROWS)).containsExactly(SampleFleet.member(2));
    browser.press(Keys.ESCAPE);
    assertThat(browser.driver.getCurrentUrl()).endsWith("?fleet=fleet&page=members&q=conflict");
  }

  @Test
  void searchFindsWhatTheMatrixShows() {
    show(SampleFleet.of(8));
    signIn("ann", "/console/?q=unknown");
    browser.awaitText("#tally", "1 of 8");
    open("q=shop-access");
    browser.awaitText("#tally", "6 of 8");
  }

  @ParameterizedTest
  @CsvSource({"390, 844", "844, 390"})
  void onAPhoneARowAndTheFocusAreInSight(int width, int height) {
    show(SampleFleet.of(30));
    signIn("ann", "/console/");
    browser.resize(width, height);
    browser.awaitCount(ROWS, 30);
    assertThat(browser.isInSight(".matrix tbody button")).isTrue();

    browser.press("/", Keys.TAB, Keys.TAB, Keys.PAGE_DOWN, Keys.PAGE_DOWN, Keys.END);
    for (var key : List.of(Keys.ARROW_LEFT, Keys.ARROW_UP)) {
      for (int i = 0; i < 6; i++) {
        browser.press(key);
        assertThat(browser.isInSight(":focus")).as("after %d of %s", i + 1, key.name()).isTrue();
      }
    }

    browser.press(Keys.ENTER);
    browser.find("#drawer h2");
    for (int i = 0; i < 3; i++) {
      browser.pressWithShift(Keys.TAB);
      assertThat(browser.texts(":focus:not(#drawer, #drawer *)")).isEmpty();
    }
    browser.press(Keys.ESCAPE);
    assertThat(browser.isInSight(".matrix :focus")).isTrue();
  }
}
