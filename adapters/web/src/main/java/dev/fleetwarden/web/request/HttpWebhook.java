package dev.fleetwarden.web.request;

import dev.fleetwarden.application.request.Webhook;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.request.AccessRequest;
import dev.fleetwarden.domain.request.RequestStep;
import dev.fleetwarden.domain.request.RequestWords;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.resource.Json;
import dev.fleetwarden.kubeclient.transport.ServiceClients;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.net.ssl.SSLException;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;

/** Posts to a chat's incoming webhook. Its address is a credential, and so is never told. */
public final class HttpWebhook implements Webhook {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final MediaType JSON = MediaType.get("application/json");

  private final ServiceClients clients;

  /** {@code environment} may name a proxy. */
  public HttpWebhook(Map<String, String> environment) {
    this(environment, TIMEOUT);
  }

  HttpWebhook(Map<String, String> environment, Duration timeout) {
    clients = new ServiceClients(Optional.empty(), environment, timeout);
  }

  @Override
  public void post(String url, AccessRequest request, List<RequestStep> steps) {
    var address = HttpUrl.parse(url.strip());
    if (address == null) {
      throw new Unavailable("the Secret's url is no http or https address");
    }
    var text =
        steps.stream()
            .map(step -> RequestWords.of(request, step, HttpWebhook::literal))
            .collect(Collectors.joining("\n"));
    var body = RequestBody.create(Json.object().put("text", text).toString(), JSON);
    var call = new Request.Builder().url(address).post(body).build();
    // Only the status is read, so no answer can be too long.
    try (var response = clients.to(address).newCall(call).execute()) {
      if (!response.isSuccessful()) {
        throw new Unavailable("the webhook answered with HTTP " + response.code());
      }
    } catch (IOException e) {
      // The cause is left out, as it may name the host.
      throw new Unavailable("the webhook " + describe(e));
    }
  }

  /**
   * Slack reads mentions and links between angle brackets, even in code. Mattermost and others read
   * Markdown and {@code @channel} anywhere but in code.
   */
  private static String literal(String text) {
    var escaped =
        Words.printable(text)
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace('`', '\'');
    return "`" + escaped + "`";
  }

  private static String describe(IOException failure) {
    return switch (failure) {
      case ServiceClients.Refused _ -> "was not called: " + failure.getMessage();
      case InterruptedIOException _ -> "did not answer in time";
      case SSLException _ -> "failed the TLS handshake";
      default -> "cannot be reached";
    };
  }
}
