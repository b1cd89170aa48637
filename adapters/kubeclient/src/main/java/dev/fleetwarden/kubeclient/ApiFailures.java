package dev.fleetwarden.kubeclient;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetwarden.domain.fleet.Failure;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.internal.http2.ConnectionShutdownException;
import okhttp3.internal.http2.StreamResetException;
import org.jspecify.annotations.Nullable;

/** What a failed call means. Messages are one line, and the same while the fault is the same. */
public final class ApiFailures {
  private static final int LONGEST_MESSAGE = 600;
  private static final Pattern ADMISSION_DENIAL =
      Pattern.compile("admission webhook \".*\" denied|AdmissionPolicy '.*' .*denied request");

  /** A refusal quotes a whole expression, or a whole patched object, before it gives its reason. */
  private static final Pattern QUOTED_VALUE =
      Pattern.compile("(?<=Invalid value: \")(?:[^\"\\\\]++|\\\\.)*+(?=\")");

  private static final int LONGEST_VALUE = 100;

  private ApiFailures() {}

  public static Failure classify(KubernetesClientException e) {
    var message = message(e);
    if (e.getCode() >= 400 && ADMISSION_DENIAL.matcher(message).find()) {
      return new Failure.Retriable(Failure.Reason.REJECTED, message);
    }
    return switch (e.getCode()) {
      case 409 -> new Failure.Stale(message);
      case 404 ->
          namesAnObject(e.getStatus())
              ? new Failure.Stale(message)
              : new Failure.Retriable(Failure.Reason.UNSUPPORTED, message);
      case 403 -> new Failure.Retriable(Failure.Reason.FORBIDDEN, message);
      case 400, 413, 422 -> new Failure.Terminal(Failure.Reason.REJECTED, message);
      default -> Failure.unreachable(message);
    };
  }

  public static String message(KubernetesClientException e) {
    var status = e.getStatus();
    String text;
    if (e.getCode() == 401) {
      text = "the server does not accept the credential (Unauthorized)";
    } else if (status != null && status.getMessage() != null) {
      text =
          QUOTED_VALUE
              .matcher(status.getMessage())
              .replaceAll(value -> value.group().length() > LONGEST_VALUE ? "…" : "$0");
    } else {
      text = e.getCode() > 0 ? "the server answered HTTP " + e.getCode() : describe(e);
    }
    var line = text.replaceAll("[\\s\\p{Cc}]+", " ").strip();
    return line.length() > LONGEST_MESSAGE ? line.substring(0, LONGEST_MESSAGE) + "…" : line;
  }

  static KubernetesClientException unanswered(Exception cause) {
    return new KubernetesClientException(describe(cause), cause, 0, null, null);
  }

  static KubernetesClientException answered(int code, String message) {
    var status = new Status();
    status.setCode(code);
    status.setMessage(message);
    return new KubernetesClientException(message, code, status);
  }

  /** Anything but a Status is left unquoted: a kubeconfig can point at any server at all. */
  static KubernetesClientException answered(int code, byte[] body) {
    try {
      return answered(code, Json.parse(body));
    } catch (IOException notJson) {
      return answered(code, Json.object());
    }
  }

  static KubernetesClientException answered(int code, JsonNode body) {
    var plain = "the server answered HTTP " + code;
    if (!body.path("kind").asText().equals("Status")) {
      return answered(code, plain);
    }
    try {
      var status = Json.MAPPER.treeToValue(body, Status.class);
      return new KubernetesClientException(
          requireNonNullElse(status.getMessage(), plain), code, status);
    } catch (JacksonException e) {
      return answered(code, plain);
    }
  }

  private static boolean namesAnObject(@Nullable Status status) {
    return status != null && status.getDetails() != null && status.getDetails().getName() != null;
  }

  private static String describe(Throwable failure) {
    var chain = Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(20).toList();
    for (var cause : chain.reversed()) {
      var known = known(cause);
      if (known != null) {
        return known;
      }
    }
    var root = chain.getLast();
    return requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
  }

  private static @Nullable String known(Throwable cause) {
    return switch (cause) {
      case UnknownHostException _ -> "the server's name does not resolve";
      case ConnectException _ -> "connection refused";
      case NoRouteToHostException _ -> "no route to the server";
      case InterruptedIOException _, TimeoutException _ -> "the server did not answer in time";
      case CertificateExpiredException _ -> "the server's certificate has expired";
      case CertificateException _ ->
          "the server's certificate is not signed by a trusted authority";
      case SSLPeerUnverifiedException _ -> "the server's certificate is for another name";
      case JacksonException _ -> "the server's answer is not valid JSON";
      case EOFException _,
          SocketException _,
          StreamResetException _,
          ConnectionShutdownException _ ->
          "the connection was lost";
      default -> null;
    };
  }
}
