package dev.fleetwarden.architecture.broken.domain.rbac;

import dev.fleetwarden.architecture.broken.domain.delivery.Knowing;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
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
