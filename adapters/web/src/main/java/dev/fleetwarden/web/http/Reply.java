package dev.fleetwarden.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** A whole answer, held in memory. */
public final class Reply {
  private final int status;
  private final byte[] body;
  private final HttpFields.Mutable headers = HttpFields.build();

  private Reply(int status, byte[] body) {
    this.status = status;
    this.body = body;
  }

  public static Reply of(int status, String contentType, byte[] body) {
    return new Reply(status, body).with(HttpHeader.CONTENT_TYPE.asString(), contentType);
  }

  public static Reply text(int status, String text) {
    return of(status, "text/plain; charset=utf-8", text.getBytes(UTF_8));
  }

  /** Adds a header. */
  public Reply with(String name, String value) {
    headers.add(name, value);
    return this;
  }

  public void send(Response response, Callback callback) {
    response.setStatus(status);
    response.getHeaders().add(headers).put("X-Content-Type-Options", "nosniff");
    response.write(true, ByteBuffer.wrap(body), callback);
  }
}
