package dev.fleetwarden.web.site;

import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.web.http.BufferedResponse;
import dev.fleetwarden.web.http.JettyServer;
import dev.fleetwarden.web.http.Pages;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.Section;
import dev.fleetwarden.web.http.WebRequest;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.alpn.server.ALPNServerConnectionFactory;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http2.server.HTTP2ServerConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the site's sections over HTTPS, with a virtual thread for each request. */
public final class PublicServer extends JettyServer {
  private static final Logger LOG = LoggerFactory.getLogger(PublicServer.class);
  private static final int HEADER_LIMIT = 32 << 10;
  private static final int STREAMS_PER_CONNECTION = 1000;

  /** What an HTTP/2 caller may send ahead of a member that is slow to take it. */
  private static final int STREAM_WINDOW = 128 << 10;

  private final List<Section> sections;
  private final BooleanSupplier ready;

  /**
   * Makes a server that is not yet listening.
   *
   * @param sections the first that covers a request answers it
   * @param ready until it holds, every request is asked to come back
   */
  public PublicServer(
      InetSocketAddress address,
      ServingCertificate certificate,
      List<Section> sections,
      BooleanSupplier ready) {
    var threads = threads("https", 16);
    threads.setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
    super(threads, address, "--https-address", protocols(certificate));
    server.setErrorHandler(PublicServer::plainError);
    this.sections = List.copyOf(sections);
    this.ready = ready;
  }

  private static ConnectionFactory[] protocols(ServingCertificate certificate) {
    var http = configuration();
    http.setRequestHeaderSize(HEADER_LIMIT);
    // No address is ever built from the Host header, so it need not match the certificate.
    var secure = new SecureRequestCustomizer();
    secure.setSniHostCheck(false);
    http.addCustomizer(secure);
    var http1 = new HttpConnectionFactory(http);
    var http2 = new HTTP2ServerConnectionFactory(http);
    http2.setMaxConcurrentStreams(STREAMS_PER_CONNECTION);
    http2.setInitialStreamRecvWindow(STREAM_WINDOW);
    var alpn = new ALPNServerConnectionFactory();
    alpn.setDefaultProtocol(http1.getProtocol());
    var tls = new SslConnectionFactory(certificate.tls(), alpn.getProtocol());
    return new ConnectionFactory[] {tls, alpn, http2, http1};
  }

  @Override
  protected void serve(WebRequest call, Response response, Callback callback) {
    if (Thread.currentThread().isVirtual()) {
      answer(call, response, callback);
      return;
    }
    // Jetty runs some requests over TLS on its small pool, which a few streams would use up.
    Thread.startVirtualThread(
        () -> {
          try {
            answer(call, response, callback);
          } catch (RuntimeException | Error e) {
            callback.failed(e);
          }
        });
  }

  private void answer(WebRequest call, Response response, Callback callback) {
    var section = sections.stream().filter(each -> each.covers(call)).findFirst();
    if (section.isEmpty()) {
      Pages.problem(call, new Refusal(404, "There is no such page")).send(response, callback);
      return;
    }
    try {
      if (!ready.getAsBoolean()) {
        throw new Unavailable("The hub is starting");
      }
      section.get().answer(call).send(response, callback);
    } catch (RuntimeException e) {
      var refusal = refusal(call, e);
      if (response.isCommitted()) {
        callback.failed(refusal);
      } else {
        response.reset();
        section.get().refuse(call, refusal).send(response, callback);
      }
    }
  }

  private static Refusal refusal(WebRequest call, RuntimeException failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }
    if (failure instanceof UserError) {
      return new Refusal(503, String.valueOf(failure.getMessage()));
    }
    // The path alone: a query may hold a code.
    LOG.error("Could not answer {} {}", call.method(), call.path(), failure);
    return new Refusal(500, "The hub failed; its log has the cause");
  }

  /** For what Jetty refuses by itself. Its own page is HTML, and quotes the request. */
  private static boolean plainError(Request request, Response response, Callback callback) {
    BufferedResponse.text(response.getStatus(), HttpStatus.getMessage(response.getStatus()) + "\n")
        .with("Content-Security-Policy", "sandbox")
        .send(response, callback);
    return true;
  }

  @Override
  public boolean isReady() {
    return ready.getAsBoolean();
  }
}
