package dev.fleetwarden.web.gateway;

import dev.fleetwarden.application.access.GatewayAudit;
import dev.fleetwarden.application.request.ActiveRequests;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.gateway.RequestInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** One audit line for each request to the gateway. It never holds a header, a query or a body. */
public final class GatewayAuditLog implements GatewayAudit {
  private static final Logger LOG = LoggerFactory.getLogger("audit");

  /** A stranger chooses much of a line, and must not fill the disk 32 KiB at a time. */
  private static final int FIELD_LIMIT = 512;

  private final ActiveRequests requests;

  public GatewayAuditLog(ActiveRequests requests) {
    this.requests = requests;
  }

  @Override
  public void record(Event event) {
    var line = LOG.atInfo();
    add(line, "user", event.person().map(Person::name).orElse("system:anonymous"));
    event.member().ifPresent(member -> add(line, "member", member.toString()));
    switch (event.request()) {
      case RequestInfo.NonResource asked -> add(line, "path", asked.path());
      case RequestInfo.Resource asked -> {
        add(line, "resource", asked.qualifiedResource());
        add(line, "namespace", asked.namespace());
        // oc logout sends some tokens whole, as the name of the object to delete.
        add(line, "name", asked.group().equals("oauth.openshift.io") ? "" : asked.name());
      }
    }
    var _ = line.addKeyValue("status", event.status());
    add(
        line,
        "stream",
        switch (event.stage()) {
          case ANSWERED -> "";
          case STREAM_STARTED -> "started";
          case STREAM_ENDED -> "ended";
        });
    if (event.person().isPresent() && event.member().isPresent()) {
      var active = requests.of(event.person().get().name(), event.member().get());
      add(line, "request", String.join(",", active));
    }
    add(line, "address", event.address());
    event.auditId().ifPresent(id -> add(line, "auditID", id));
    event.refusal().ifPresent(reason -> add(line, "error", reason));
    line.log(cut(event.request().verb()));
  }

  private static void add(LoggingEventBuilder line, String key, String value) {
    if (!value.isEmpty()) {
      var _ = line.addKeyValue(key, cut(value));
    }
  }

  private static String cut(String text) {
    return text.length() > FIELD_LIMIT ? text.substring(0, FIELD_LIMIT) + "…" : text;
  }
}
