package dev.fleetwarden.web.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetwarden.application.fleet.FleetOverview;
import dev.fleetwarden.domain.fleet.Member;
import dev.fleetwarden.web.site.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;

/** A browser, and a site on which ann sees every fleet and is in the UserGroups sre and shop. */
abstract class ConsoleFixture {
  static final String ROWS = ".matrix tbody .name";

  @TempDir static Path downloads;
  @AutoClose static Chromium browser;
  @AutoClose TestSite site;

  @BeforeAll
  static void launch() {
    browser = new Chromium(downloads);
  }

  @BeforeEach
  void start(@TempDir Path folder) {
    site = new TestSite(folder);
    site.viewers.add("ann");
    site.group("fleet", "sre", "ann");
    site.group("fleet", "shop", "ann");
    browser.resize(1440, 900);
    browser.driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    browser.errors();
  }

  @AfterEach
  void leave() {
    browser.driver.get("about:blank");
  }

  void show(FleetOverview overview) {
    site.view.put(overview);
  }

  /** Behind the site's own address, since nothing here is passed on to them. */
  void enrol(int size) {
    for (int i = 0; i < size; i++) {
      site.enrol("fleet", SampleFleet.member(i), site.hub.at("/unused"), Member.Feature.GATEWAY);
    }
  }

  void open(String query) {
    browser.driver.get(site.hub.at("/console/?" + query));
  }

  void signIn(String user, String path) {
    browser.driver.get(site.hub.at(path));
    browser.find("[name=username]").sendKeys(user, Keys.TAB, TestSite.PASSWORD, Keys.ENTER);
    browser.awaitText("#user", user);
  }

  static void assertNoMarkupRan() {
    assertThat(browser.texts("b, img:not(.brand img)")).isEmpty();
    assertThat(browser.errors()).isEmpty();
  }

  /** Loads the present address afresh, as someone would who was sent it. */
  void followLink() {
    var link = browser.driver.getCurrentUrl();
    browser.driver.get("about:blank");
    browser.driver.get(link);
  }

  static void assertFitsItsWidth(String what) {
    var script =
        "return [...document.querySelectorAll('html, #page, #drawer, .scroll:has(.list)')].every(e => e.scrollWidth <= e.clientWidth)";
    assertThat(browser.driver.executeScript(script)).as("%s fits its width", what).isEqualTo(true);
  }

  /** Leaves a picture at each size, and ends at the usual one. */
  static void assertFitsEveryWindow(String name) throws IOException {
    for (var window :
        List.of(new Dimension(390, 844), new Dimension(844, 390), new Dimension(1440, 900))) {
      browser.resize(window.width, window.height);
      browser.photograph(name + "-" + window.width + "x" + window.height);
      assertFitsItsWidth(name + " at " + window);
    }
  }
}
