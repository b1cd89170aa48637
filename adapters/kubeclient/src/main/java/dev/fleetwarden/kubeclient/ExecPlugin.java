package dev.fleetwarden.kubeclient;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A credential plugin of the caller's own kubeconfig. It runs with no shell. */
final class ExecPlugin implements CredentialSource {
  private static final Duration EXPIRY_MARGIN = Duration.ofSeconds(10);
  // Long enough for a plugin that sends its user through a browser.
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final int MAX_OUTPUT = 1 << 20;

  private final List<String> command = new ArrayList<>();
  private final Map<String, String> environment;
  private final String installHint;
  private final boolean interactive;
  private @Nullable ClientCredential cached;
  private Instant expiry = Instant.MAX;

  ExecPlugin(YamlNode exec, Path folder, Endpoint endpoint, Map<String, String> inherited) {
    var program =
        exec.text("command").orElseThrow(() -> KubeconfigException.invalid("exec has no command"));
    command.add(program.contains("/") ? folder.resolve(program).toString() : program);
    exec.items("args").forEach(argument -> command.add(argument.scalar()));
    environment = new HashMap<>(inherited);
    for (var variable : exec.items("env")) {
      variable
          .text("name")
          .ifPresent(name -> environment.put(name, variable.text("value").orElse("")));
    }
    installHint = exec.text("installHint").map(hint -> ": " + hint.strip()).orElse("");
    interactive =
        !exec.text("interactiveMode").orElse("").equals("Never")
            && Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    environment.put("KUBERNETES_EXEC_INFO", request(exec, endpoint).toString());
  }

  @Override
  public synchronized ClientCredential current() throws IOException {
    if (cached == null || Instant.now().isAfter(expiry.minus(EXPIRY_MARGIN))) {
      cached = read(run());
    }
    return cached;
  }

  @Override
  public synchronized void rejected(ClientCredential credential) {
    if (credential.equals(cached)) {
      cached = null;
    }
  }

  private ObjectNode request(YamlNode exec, Endpoint endpoint) {
    var request = Json.object().put("kind", "ExecCredential");
    request.put("apiVersion", exec.text("apiVersion").orElse("client.authentication.k8s.io/v1"));
    var spec = request.putObject("spec").put("interactive", interactive);
    if (exec.flag("provideClusterInfo")) {
      spec.set("cluster", endpoint.asKubeconfigCluster());
    }
    return request;
  }

  private byte[] run() throws IOException {
    var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().clear();
    builder.environment().putAll(environment);
    if (interactive) {
      builder.redirectInput(ProcessBuilder.Redirect.INHERIT);
    }
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw failure("cannot be started" + installHint);
    }
    try {
      process.getOutputStream().close();
      var output = new FutureTask<>(() -> process.getInputStream().readNBytes(MAX_OUTPUT));
      Thread.ofPlatform().daemon().name("exec-plugin").start(output);
      var printed = output.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      if (printed.length == MAX_OUTPUT || !process.waitFor(PATIENCE)) {
        throw failure("did not finish");
      }
      if (process.exitValue() != 0) {
        throw failure("failed with exit code " + process.exitValue());
      }
      return printed;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure("was interrupted");
    } catch (ExecutionException | TimeoutException e) {
      throw failure("did not finish");
    } finally {
      process.destroy();
    }
  }

  private ClientCredential read(byte[] output) throws IOException {
    ClientCredential credential;
    try {
      var status = Json.parse(output).path("status");
      var token = status.path("token").asText("");
      var chain = status.path("clientCertificateData").asText("");
      var expires = status.path("expirationTimestamp").asText("");
      expiry = expires.isEmpty() ? Instant.MAX : OffsetDateTime.parse(expires).toInstant();
      credential = token.isEmpty() ? ClientCredential.NONE : ClientCredential.bearer(token);
      if (!chain.isEmpty()) {
        var key = status.path("clientKeyData").asText("");
        credential = credential.with(Optional.of(ClientCertificate.fromPem(chain, key)));
      }
    } catch (IOException | DateTimeParseException | KubeconfigException e) {
      // The cause would quote the output, which may hold a credential.
      throw failure("printed no valid ExecCredential");
    }
    if (credential.equals(ClientCredential.NONE)) {
      throw failure("printed neither a token nor a certificate");
    }
    return credential;
  }

  private IOException failure(String what) {
    return new IOException("the credential plugin " + command.getFirst() + " " + what);
  }
}
