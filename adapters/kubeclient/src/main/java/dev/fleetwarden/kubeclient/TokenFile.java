package dev.fleetwarden.kubeclient;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A token that is read again from time to time, since the kubelet rotates it. */
final class TokenFile implements CredentialSource {
  private static final long FRESH_NANOS = Duration.ofMinutes(1).toNanos();

  private final Path file;
  private final Optional<ClientCertificate> certificate;
  private @Nullable ClientCredential cached;
  private long readAt;

  TokenFile(Path file, Optional<ClientCertificate> certificate) {
    this.file = file;
    this.certificate = certificate;
  }

  @Override
  public synchronized ClientCredential current() throws IOException {
    if (cached == null || System.nanoTime() - readAt > FRESH_NANOS) {
      try {
        cached = ClientCredential.bearer(Files.readString(file)).with(certificate);
        readAt = System.nanoTime();
      } catch (IOException | KubeconfigException e) {
        if (cached == null) {
          throw new IOException("cannot read a token from " + file);
        }
      }
    }
    return cached;
  }

  @Override
  public synchronized void rejected(ClientCredential credential) {
    readAt = System.nanoTime() - 2 * FRESH_NANOS;
  }
}
