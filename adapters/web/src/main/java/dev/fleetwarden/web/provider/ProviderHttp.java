package dev.fleetwarden.web.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.util.Resource;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import dev.fleetwarden.application.access.signin.OidcSettings;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.kubeclient.transport.ServiceClients;
import dev.fleetwarden.web.http.CaBundles;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.util.Map;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;

/** Carries the OIDC library's requests to the provider. */
final class ProviderHttp {
  /** A recheck makes up to four calls, and must end within its claim of 30 seconds. */
  private static final Duration TIMEOUT = Duration.ofSeconds(6);

  private static final int ANSWER_LIMIT_MIB = 1;

  private final URI issuer;
  private final ServiceClients clients;

  ProviderHttp(OidcSettings settings, Map<String, String> environment) {
    issuer = settings.issuer();
    var authority = settings.authorityFile().map(file -> CaBundles.pem(file, "--oidc-ca-file"));
    clients = new ServiceClients(authority, environment, TIMEOUT);
  }

  /** An answer that says "not now" is thrown as {@link Unavailable}, like none at all. */
  HTTPResponse send(HTTPRequest request) {
    try {
      return call(request, false);
    } catch (IOException e) {
      throw unavailable(e);
    }
  }

  /** For the provider's keys, which are public and may have moved. */
  Resource download(URL address) throws IOException {
    var response = call(new HTTPRequest(HTTPRequest.Method.GET, address), true);
    if (!response.indicatesSuccess()) {
      throw new IOException("HTTP " + response.getStatusCode() + " from " + address);
    }
    return new Resource(response.getBody(), null);
  }

  Unavailable unavailable(Exception cause) {
    return new Unavailable(
        "The identity provider %s gave no usable answer: %s".formatted(issuer, cause.getMessage()),
        cause);
  }

  private HTTPResponse call(HTTPRequest request, boolean followRedirects) throws IOException {
    var address = HttpUrl.get(request.getURL().toString());
    var body =
        request.getBody() == null ? null : RequestBody.create(request.getBody().getBytes(UTF_8));
    var call =
        new Request.Builder()
            .url(address)
            .method(request.getMethod().name(), body)
            .header("Accept", "application/json");
    request.getHeaderMap().forEach((name, values) -> call.header(name, String.join(", ", values)));
    try (var answer =
        clients
            .to(address)
            .newBuilder()
            .followRedirects(followRedirects)
            .build()
            .newCall(call.build())
            .execute()) {
      if (answer.code() >= 500
          || answer.code() == 429
          || answer.code() == 408
          || answer.code() == 407) {
        throw new IOException("HTTP " + answer.code() + " from " + address.encodedPath());
      }
      var response = new HTTPResponse(answer.code());
      answer
          .headers()
          .toMultimap()
          .forEach((name, values) -> response.setHeader(name, values.toArray(String[]::new)));
      response.setBody(new String(ServiceClients.body(answer, ANSWER_LIMIT_MIB), UTF_8));
      return response;
    }
  }
}
