package dev.fleetwarden.rosa.sts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.fleetwarden.application.controlplane.ActionFailed;
import dev.fleetwarden.application.controlplane.rosa.AwsCallers;
import dev.fleetwarden.application.controlplane.rosa.AwsCallersContract;
import dev.fleetwarden.application.controlplane.rosa.AwsLogin;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.testkit.Prerequisites;
import dev.fleetwarden.testkit.Programs;
import dev.fleetwarden.testkit.Relay;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StsCallersTest extends AwsCallersContract {
  private static final Pattern LISTENING = Pattern.compile("http://127\\.0\\.0\\.1:(\\d+)");

  private static Process moto;
  private static URI endpoint;

  @AutoClose private final Relay relay = Relay.toPort(endpoint.getPort());

  @BeforeAll
  static void startMoto(@TempDir Path directory) throws IOException {
    Prerequisites.servers();
    var log = directory.resolve("moto.log");
    moto =
        new ProcessBuilder(Programs.require("moto_server").toString(), "-H", "127.0.0.1", "-p", "0")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    var address =
        await()
            .atMost(Duration.ofSeconds(90))
            .until(
                () ->
                    LISTENING
                        .matcher(Files.readString(log))
                        .results()
                        .filter(r -> !r.group(1).equals("0"))
                        .findFirst(),
                Optional::isPresent);
    endpoint = URI.create(address.orElseThrow().group());
  }

  @AfterAll
  static void stopMoto() {
    if (moto != null) {
      moto.destroyForcibly().onExit().join();
    }
  }

  @Override
  protected AwsCallers callers() {
    return new StsCallers(Optional.of(endpoint));
  }

  @Override
  protected AwsCallers disconnected() {
    relay.refuse();
    return new StsCallers(Optional.of(URI.create("http://127.0.0.1:" + relay.port())));
  }

  @Test
  void theSdksOwnSettingsNameTheEndpointAndTheOperatorsCredentials() {
    var settings =
        Map.of(
            "aws.endpointUrl",
            endpoint.toString(),
            "aws.accessKeyId",
            "A",
            "aws.secretAccessKey",
            "s");
    settings.forEach(System::setProperty);
    try {
      var login = new AwsLogin(Optional.empty(), List.of());

      assertThat(new StsCallers(Optional.empty()).identify(login, "eu-west-1").account())
          .isEqualTo("123456789012");
    } finally {
      settings.keySet().forEach(System::clearProperty);
    }
  }

  // moto accepts any AssumeRole, so what is sent, and a refusal, need a server of our own.
  @ParameterizedTest
  @CsvSource({"403, AccessDenied, FORBIDDEN", "400, Throttling, UNREACHABLE"})
  void everySettingOfARoleIsSentAndARefusalNamesTheRole(
      int status, String code, Failure.Reason reason) throws IOException {
    var form = new AtomicReference<String>();
    var server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          form.set(
              URLDecoder.decode(
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8), UTF_8));
          exchange.sendResponseHeaders(status, 0);
          try (var body = exchange.getResponseBody()) {
            body.write(
                ("<ErrorResponse><Error><Code>%s</Code><Message>No</Message></Error>"
                        + "<RequestId>42</RequestId></ErrorResponse>")
                    .formatted(code)
                    .getBytes(UTF_8));
          }
        });
    server.start();
    try {
      var callers =
          new StsCallers(
              Optional.of(URI.create("http://127.0.0.1:" + server.getAddress().getPort())));
      var login = new AwsLogin(KEYS, List.of(role("111111111111", "hop")));

      assertThatThrownBy(() -> callers.identify(login, "eu-west-1"))
          .hasMessage("Cannot assume arn:aws:iam::111111111111:role/hop: No (%s)", code)
          .isInstanceOfSatisfying(
              ActionFailed.class, e -> assertThat(e.failure().reason()).isEqualTo(reason));
      assertThat(form.get())
          .contains("ExternalId=external", "Policy={}", "DurationSeconds=900", "policy/ReadOnly");
    } finally {
      server.stop(0);
    }
  }
}
