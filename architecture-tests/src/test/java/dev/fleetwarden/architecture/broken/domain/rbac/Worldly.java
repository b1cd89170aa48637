package dev.fleetwarden.architecture.broken.domain.rbac;
import java.time.Instant;
import dev.fleetwarden.architecture.broken.domain.delivery.Knowing;
import java.nio.file.Files;
import java.io.IOException;
import java.nio.file.Path;

import java.net.InetAddress;
import org.assertj.core.data.Offset;

/** Never run: each method breaks a rule of the domain. */
public abstract class Worldly {
  abstract Offset<Integer> library();

  abstract Knowing back();

  Instant clock() {
    return Instant.now();
  }

  long nanos() {
    return System.nanoTime();
  }

  void thread() {
    Thread.startVirtualThread(() -> {});
  }

  String file(Path path) throws IOException {
    return Files.readString(path);
  }

  InetAddress lookUp() throws IOException {
    return InetAddress.getLocalHost();
  }
}
