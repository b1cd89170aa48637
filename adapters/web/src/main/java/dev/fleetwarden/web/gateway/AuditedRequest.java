package dev.fleetwarden.web.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.application.access.GatewayAudit;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.gateway.GatewayPath;
import dev.fleetwarden.domain.access.gateway.RequestInfo;
import dev.fleetwarden.domain.fleet.MemberId;
import dev.fleetwarden.web.http.Refusal;
import dev.fleetwarden.web.http.WebRequest;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Tells the audit of one request when its status leaves for the caller. It listens below all the
 * code that answers, so no way of answering can go round it.
 */
final class AuditedRequest {
  private static final String ATTRIBUTE = AuditedRequest.class.getName();

  /** nginx's status for a caller who left before the answer. */
  private static final int CALLER_LEFT = 499;

  private final GatewayAudit audit;
  private final WebRequest call;
  private final String address;
  private final Optional<MemberId> member;
  private final RequestInfo request;
  private volatile Optional<Person> person = Optional.empty();
  private volatile Optional<String> refusal = Optional.empty();
  private volatile Optional<String> auditId = Optional.empty();
  private volatile int status;

  private AuditedRequest(GatewayAudit audit, WebRequest call, Optional<GatewayPath> path) {
    this.audit = audit;
    this.call = call;
    address = call.address();
    member = path.map(GatewayPath::member);
    request =
        path.flatMap(plain -> decode(plain.rest().replace("+", "%2B")))
            .map(rest -> RequestInfo.of(call.method(), rest, name -> parameter(call, name)))
            .orElseGet(() -> RequestInfo.NonResource.of(call.method(), call.path()));
  }

  /** The same one each time for one request. */
  static AuditedRequest of(GatewayAudit audit, WebRequest call, Optional<GatewayPath> path) {
    if (call.request().getAttribute(ATTRIBUTE) instanceof AuditedRequest known) {
      return known;
    }
    var audited = new AuditedRequest(audit, call, path);
    call.request().setAttribute(ATTRIBUTE, audited);
    call.request().addHttpStreamWrapper(stream -> audited.new Listener(stream));
    return audited;
  }

  void madeBy(Person caller) {
    person = Optional.of(caller);
  }

  Optional<Person> person() {
    return person;
  }

  void refused(Refusal cause) {
    refusal = Optional.of(cause.reason());
  }

  /** As Go reads a query: the first value counts, and a pair that is malformed is skipped. */
  private static Optional<String> parameter(WebRequest call, String name) {
    return Stream.of(call.rawQuery().orElse("").split("&", 0))
        .filter(pair -> !pair.contains(";"))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> decode(pair[0]).filter(name::equals).isPresent())
        .flatMap(pair -> decode(pair.length == 2 ? pair[1] : "").stream())
        .findFirst();
  }

  private static Optional<String> decode(String text) {
    try {
      return Optional.of(URLDecoder.decode(text, UTF_8));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private boolean isStream() {
    return status == 101 || (status == 200 && request.isLongRunning());
  }

  private void record(GatewayAudit.Stage stage) {
    audit.record(
        new GatewayAudit.Event(person, address, member, request, status, stage, refusal, auditId));
  }

  private final class Listener extends HttpStream.Wrapper implements Connection.Listener {
    private final AtomicBoolean ended = new AtomicBoolean();

    Listener(HttpStream stream) {
      super(stream);
    }

    @Override
    public void send(
        MetaData.Request asked,
        MetaData.@Nullable Response head,
        boolean last,
        ByteBuffer content,
        Callback callback) {
      if (head == null || head.getStatus() == 100 || status != 0) {
        super.send(asked, head, last, content, callback);
        return;
      }
      status = head.getStatus();
      auditId = Optional.ofNullable(head.getHttpFields().get("Audit-Id"));
      if (isStream()) {
        if (call.request().getAttribute(UPGRADE_CONNECTION_ATTRIBUTE)
            instanceof Connection tunnel) {
          tunnel.addEventListener(this);
        }
        record(GatewayAudit.Stage.STREAM_STARTED);
        super.send(asked, head, last, content, callback);
      } else {
        // The answer goes first, so that the caller does not wait for the log.
        try {
          super.send(asked, head, last, content, callback);
        } finally {
          record(GatewayAudit.Stage.ANSWERED);
        }
      }
    }

    @Override
    public void succeeded() {
      // For a tunnel, this is only the beginning.
      if (status != 101) {
        end();
      }
      super.succeeded();
    }

    @Override
    public void failed(Throwable cause) {
      end();
      super.failed(cause);
    }

    @Override
    public void onClosed(Connection tunnel) {
      end();
    }

    private void end() {
      if (ended.getAndSet(true)) {
        return;
      }
      if (status == 0) {
        status = CALLER_LEFT;
        record(GatewayAudit.Stage.ANSWERED);
      } else if (isStream()) {
        record(GatewayAudit.Stage.STREAM_ENDED);
      }
    }
  }
}
