package dev.fleetwarden.web.gateway;

import dev.fleetwarden.domain.access.gateway.GatewayPath;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import okhttp3.HttpUrl;
import org.eclipse.jetty.http.HttpFields;

/** Which headers cross the gateway. Whatever is not listed stays behind, in both directions. */
final class Headers {
  static final String POLICY = "Content-Security-Policy";
  static final String SANDBOX = "sandbox";

  private static final String SUBPROTOCOLS = "sec-websocket-protocol";
  private static final String TOKEN_SUBPROTOCOL = "base64url.bearer.authorization.k8s.io.";

  private static final Set<String> TO_MEMBER =
      Set.of(
          "accept",
          "accept-encoding",
          "content-encoding",
          "content-type",
          "if-none-match",
          "kubectl-command",
          "kubectl-session",
          // An API server refuses a watch over WebSocket that has none.
          "origin",
          "sec-websocket-extensions",
          "sec-websocket-key",
          "sec-websocket-version",
          "user-agent",
          "x-stream-protocol-version");

  private static final Set<String> FROM_MEMBER =
      Set.of(
          "audit-id",
          "content-encoding",
          "content-length",
          "content-type",
          "etag",
          "retry-after",
          "sec-websocket-accept",
          "sec-websocket-extensions",
          SUBPROTOCOLS,
          "vary",
          "warning",
          "x-accepted-stream-protocol-versions",
          "x-kubernetes-pf-flowschema-uid",
          "x-kubernetes-pf-prioritylevel-uid",
          "x-stream-protocol-version");

  private Headers() {}

  static okhttp3.Headers.Builder toMember(MemberCall memberCall) {
    var theirs = memberCall.call().request().getHeaders();
    var headers = new okhttp3.Headers.Builder();
    for (var field : theirs) {
      if (TO_MEMBER.contains(field.getLowerCaseName())) {
        headers.addUnsafeNonAscii(field.getName(), field.getValue());
      }
    }
    // Kubernetes reads a bearer token out of this header too.
    var subprotocols =
        theirs.getCSV(SUBPROTOCOLS, false).stream()
            .filter(name -> !name.startsWith(TOKEN_SUBPROTOCOL))
            .collect(Collectors.joining(", "));
    if (!subprotocols.isEmpty()) {
      headers.addUnsafeNonAscii(SUBPROTOCOLS, subprotocols);
    }
    headers.addUnsafeNonAscii(
        "X-Forwarded-For", memberCall.call().address().replace("[", "").replace("]", ""));
    headers.addUnsafeNonAscii("Impersonate-User", memberCall.person().name());
    memberCall
        .person()
        .groups()
        .forEach(group -> headers.addUnsafeNonAscii("Impersonate-Group", group));
    return headers;
  }

  static void fromMember(okhttp3.Headers theirs, HttpFields.Mutable ours) {
    for (int i = 0; i < theirs.size(); i++) {
      if (FROM_MEMBER.contains(theirs.name(i).toLowerCase(Locale.ROOT))) {
        ours.add(theirs.name(i), theirs.value(i));
      }
    }
    ours.put("Cache-Control", "no-cache, private");
  }

  /**
   * A member's redirect as a gateway address, if it stays on that member. kubectl follows a
   * redirect with its token, to any host.
   */
  static Optional<String> location(HttpUrl target, HttpUrl server, GatewayPath asked) {
    var base = server.encodedPath().replaceFirst("/+$", "");
    if (!target.host().equals(server.host())
        || target.port() != server.port()
        || !target.encodedPath().startsWith(base + "/")) {
      return Optional.empty();
    }

    var query = target.encodedQuery();
    return asked
        .sibling(target.encodedPath().substring(base.length()))
        .map(path -> query == null ? path : path + "?" + query);
  }
}
