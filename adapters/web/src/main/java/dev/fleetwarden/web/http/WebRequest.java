package dev.fleetwarden.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.domain.access.signin.BearerToken;
import java.io.IOException;
import java.util.Base64;
import java.util.Optional;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.server.Request;

/** A request, read strictly. */
public record WebRequest(Request request) {
  private static final int FORM_LIMIT = 16 << 10;

  public String method() {
    return request.getMethod();
  }

  /** As the caller spelt it: neither decoded nor normalised. */
  public String path() {
    return requireNonNullElse(request.getHttpURI().getPath(), "");
  }

  /** The host that the caller asked for, without its port. */
  public String host() {
    return requireNonNullElse(request.getHttpURI().getHost(), "");
  }

  public Optional<String> rawQuery() {
    return Optional.ofNullable(request.getHttpURI().getQuery());
  }

  public Params query() {
    return Params.decode(rawQuery().orElse(""));
  }

  public Params form() {
    return Params.decode(new String(body(FORM_LIMIT), UTF_8));
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(request.getHeaders().get(name));
  }

  public Optional<String> cookie(String name) {
    return Request.getCookies(request).stream()
        .filter(cookie -> cookie.getName().equals(name))
        .map(HttpCookie::getValue)
        .findFirst();
  }

  public String address() {
    return Request.getRemoteAddr(request);
  }

  public boolean wantsHtml() {
    return header("Accept").orElse("").contains("text/html");
  }

  public Optional<BearerToken> bearerToken() {
    return credential("Bearer ").flatMap(BearerToken::parse);
  }

  public Optional<Basic> basicCredentials() {
    try {
      return credential("Basic ")
          .map(text -> new String(Base64.getDecoder().decode(text), UTF_8).split(":", 2))
          .filter(parts -> parts.length == 2)
          .map(parts -> new Basic(parts[0], parts[1]));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private Optional<String> credential(String scheme) {
    return header("Authorization")
        .filter(value -> value.regionMatches(true, 0, scheme, 0, scheme.length()))
        .map(value -> value.substring(scheme.length()).strip());
  }

  public byte[] body(int limit) {
    if (request.getLength() <= limit) {
      try (var in = Request.asInputStream(request)) {
        var body = in.readNBytes(limit + 1);
        if (body.length <= limit) {
          return body;
        }
      } catch (IOException _) {
        throw brokenBody();
      }
    }
    throw bodyLargerThan(limit);
  }

  public static Refusal brokenBody() {
    return new Refusal(400, "The request's body broke off");
  }

  public static Refusal bodyLargerThan(int limit) {
    return new Refusal(413, "The request's body is larger than " + (limit >> 10) + " KiB");
  }

  /** Refuses any other method. Whatever takes GET takes HEAD. */
  public WebRequest only(String allowed) {
    if (!method().equals(allowed) && !(allowed.equals("GET") && method().equals("HEAD"))) {
      throw new Refusal(405, "Only " + allowed + " is served here");
    }
    return this;
  }

  /** Refuses a form that another site's page posted. Browsers name the origin of every post. */
  public WebRequest postedFrom(PublicUrl hub) {
    only("POST");
    if (!header("Origin").equals(Optional.of(hub.origin()))) {
      // An answer ahead of the body resets the stream, and some clients then lose the answer.
      var _ = body(FORM_LIMIT);
      throw new Refusal(403, "This form can only be sent from " + hub);
    }
    return this;
  }

  /** The two halves of a Basic credential. */
  public record Basic(String user, String password) {
    @Override
    public String toString() {
      return "Basic credentials";
    }
  }
}
