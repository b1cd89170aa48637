package dev.fleetwarden.web.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import dev.fleetwarden.testkit.Prerequisites;
import dev.fleetwarden.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless browser that can reach nothing but loopback. */
final class Chromium implements AutoCloseable {
  private static final Path PICTURES = Path.of("target", "console");

  final ChromeDriver driver;

  Chromium(Path downloads) {
    // chromedriver is a server.
    Prerequisites.servers();
    var options =
        new ChromeOptions()
            .setBinary(Programs.require("chromium-headless-shell").toFile())
            .addArguments(
                // Debian starts it through a script, and only the pipe's end then stops it.
                "--remote-debugging-pipe",
                "--disable-dev-shm-usage",
                "--disable-gpu",
                "--disable-background-networking",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (new UnixSystem().getUid() == 0) {
      // It refuses to start as root with its sandbox on.
      options.addArguments("--no-sandbox");
    }
    options.setAcceptInsecureCerts(true);
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    var service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Programs.require("chromedriver").toFile());
    driver = new ChromeDriver(service.build(), options);
    driver.executeCdpCommand(
        "Browser.setDownloadBehavior",
        Map.of("behavior", "allow", "downloadPath", downloads.toString()));
  }

  void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  WebElement find(String selector) {
    return patiently()
        .until(() -> driver.findElement(By.cssSelector(selector)), WebElement::isDisplayed);
  }

  /** The text of each match, in one round trip. */
  List<String> texts(String selector) {
    var found =
        (List<?>)
            driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)",
                selector);
    return found.stream().map(String::valueOf).toList();
  }

  void awaitText(String selector, String... parts) {
    patiently()
        .untilAsserted(
            () -> assertThat(String.join("\n", texts(selector))).as(selector).contains(parts));
  }

  void awaitCount(String selector, int count) {
    patiently()
        .untilAsserted(() -> assertThat(texts(selector).size()).as(selector).isEqualTo(count));
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  void pressWithShift(Keys key) {
    new Actions(driver).keyDown(Keys.SHIFT).sendKeys(key).keyUp(Keys.SHIFT).perform();
  }

  /**
   * Whether the first match is in the window, and nothing covers the middle of any of its edges.
   */
  boolean isInSight(String selector) {
    return (Boolean)
        driver.executeScript(
            """
            const element = document.querySelector(arguments[0]);
            const { left, right, top, bottom } = element.getBoundingClientRect();
            const [x, y] = [(left + right) / 2, (top + bottom) / 2];
            return [[left + 4, y], [right - 4, y], [x, top + 4], [x, bottom - 4]]
              .every((point) => element.contains(document.elementFromPoint(...point)));
            """,
            selector);
  }

  /** Errors since the last call: scripts that threw, and whatever the security policy blocked. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .toList();
  }

  /** Leaves a picture in target/console, for people to look at. */
  void photograph(String name) throws IOException {
    Files.write(
        Files.createDirectories(PICTURES).resolve(name + ".png"),
        driver.getScreenshotAs(OutputType.BYTES));
  }

  static org.awaitility.core.ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofSeconds(30))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsInstanceOf(WebDriverException.class);
  }

  @Override
  public void close() {
    driver.quit();
  }

  /** A second click at the very place where {@code selector} was, once {@code between} has run. */
  void doubleClick(String selector, Runnable between) {
    var point =
        (List<?>)
            driver.executeScript(
                """
                arguments[0].scrollIntoView({ block: "nearest" });
                const { x, y, width, height } = arguments[0].getBoundingClientRect();
                return [x + width / 2, y + height / 2];
                """,
                find(selector));
    clickAt(point, 1);
    between.run();
    clickAt(point, 2);
  }

  private void clickAt(List<?> point, int count) {
    for (var type : List.of("mousePressed", "mouseReleased")) {
      driver.executeCdpCommand(
          "Input.dispatchMouseEvent",
          Map.of(
              "type",
              type,
              "x",
              point.get(0),
              "y",
              point.get(1),
              "button",
              "left",
              "clickCount",
              count));
    }
  }
}
