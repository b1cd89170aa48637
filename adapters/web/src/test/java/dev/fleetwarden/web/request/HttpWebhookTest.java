package dev.fleetwarden.web.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetwarden.application.request.RequestFixture;
import dev.fleetwarden.application.request.Webhook;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestId;
import dev.fleetwarden.domain.request.RequestStep;
import dev.fleetwarden.kubeclient.resource.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HttpWebhookTest {
  private static final String HOSTILE = "<!channel> @here `x` [a](http://b) &lt;\nAnn approved";

  @AutoClose private final MockWebServer chat = new MockWebServer();
  private final HttpWebhook webhook = new HttpWebhook(Map.of(), Duration.ofSeconds(60));

  @BeforeEach
  void start() throws IOException {
    chat.start(InetAddress.getLoopbackAddress(), 0);
  }

  @Test
  void aUsersTextStaysText() throws Exception {
    chat.enqueue(new MockResponse.Builder().code(204).build());

    post(webhook, url() + "\n");

    var received = chat.takeRequest();
    assertThat(received.getHeaders().get("Content-Type")).startsWith("application/json");
    var body = Json.MAPPER.readTree(received.getBody().utf8());
    assertThat(body).hasSize(1);
    assertThat(body.path("text").asText())
        .isEqualTo(
            "`&lt;@zoë&gt;` asks for `edit` in payments on fleet/one for 2h. Reason for request zo-1: "
                + "`&lt;!channel&gt; @here 'x' [a](http://b) &amp;lt;\\nAnn approved`");
  }

  @Test
  void aFailureNeverTellsTheAddressAndARedirectIsNotFollowed() {
    chat.enqueue(
        new MockResponse.Builder().code(307).addHeader("Location", url()).body(url()).build());
    var url = url();
    assertFails(webhook, url, "the webhook answered with HTTP 307");
    assertThat(chat.getRequestCount()).isOne();

    var impatient = new HttpWebhook(Map.of(), Duration.ofMillis(100));
    assertFails(impatient, url, "the webhook did not answer in time");
    assertFails(webhook, "file:///secret", "the Secret's url is no http or https address");
  }

  @Test
  void itGoesThroughTheProxyThatTheEnvironmentNames() throws InterruptedException {
    chat.enqueue(new MockResponse.Builder().code(502).build());
    var proxied = new HttpWebhook(Map.of("HTTPS_PROXY", "http://127.0.0.1:" + chat.getPort()));

    assertFails(proxied, "https://chat.invalid/hooks/secret", "the webhook cannot be reached");

    assertThat(chat.takeRequest().getRequestLine()).startsWith("CONNECT chat.invalid:443");
  }

  private String url() {
    return "http://127.0.0.1:" + chat.getPort() + "/hooks/secret";
  }

  private static void assertFails(Webhook webhook, String url, String message) {
    assertThatThrownBy(() -> post(webhook, url))
        .isInstanceOf(Unavailable.class)
        .hasMessage(message)
        .hasNoCause();
  }

  private static void post(Webhook webhook, String url) {
    var person = new Person("<@zoë>", Set.of());
    var steps =
        List.of(
            new RequestStep(RequestStep.Action.REQUESTED, Optional.of(person), Instant.EPOCH, ""));
    var id = new RequestId(RequestFixture.FLEET, "zo-1");
    var terms = RequestFixture.terms(HOSTILE);
    webhook.post(
        url, new AccessRequest(id, "oncall", person, Instant.EPOCH, terms, steps, true), steps);
  }
}
