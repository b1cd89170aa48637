package dev.fleetwarden.bootstrap.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoopbackNamesTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1\ta m.localhost, nameserver 192.0.2.1, false, true, 0",
    "127.0.0.1 a # m.localhost, nameserver 192.0.2.1, true, false, 0",
    "127.0.0.1 a, nameserver 127.0.0.53, true, true, 1",
    "127.0.0.1 a, nameserver 127.0.0.11, false, false, 1",
  })
  void onlyTheHostsFileAndALocalNameServerAreAsked(
      String hosts, String resolver, boolean answer, boolean found, int lookUps, @TempDir Path etc)
      throws IOException {
    var asked = new ArrayList<String>();
    var names =
        new LoopbackNames(
            Files.writeString(etc.resolve("hosts"), hosts),
            Files.writeString(etc.resolve("resolv.conf"), resolver),
            host -> asked.add(host) && answer);

    assertThat(names.includes("m.localhost")).isEqualTo(found);
    assertThat(asked).hasSize(lookUps);
  }
}
