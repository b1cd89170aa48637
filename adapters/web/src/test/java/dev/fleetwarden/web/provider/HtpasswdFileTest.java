package dev.fleetwarden.web.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fleetwarden.application.access.signin.Assertion;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.testkit.Command;
import dev.fleetwarden.testkit.Programs;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HtpasswdFileTest {
  private static final String PASSWORD = "pässwörd: 密码";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"-B, $2y$", "-B, $2a$", "-B, $2b$", "-B, $2x$", "-m, $apr1$", "-s, {SHA}"})
  void readsWhatApachesToolWrites(String flag, String prefix) throws IOException {
    var line = apache(flag, "zoë").replace("$2y$", prefix);
    assertThat(line).startsWith("zoë:" + prefix);
    var file = file(line.getBytes(UTF_8));

    assertThat(file.verify("zoë", PASSWORD).map(Assertion::person))
        .hasValue(new Person("zoë", Set.of()));
    assertThat(file.verify("zoë", PASSWORD + "x")).isEmpty();
    assertThat(file.verify("zoë", "")).isEmpty();
    assertThat(file.verify("nobody", PASSWORD)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsAFileHoweverItWasSaved(String encoding) throws IOException {
    var hash = apache("-s", "x").substring(1);
    var text =
        String.join(
            "\r\n",
            "\uFEFFann" + hash,
            "# eve" + hash,
            "",
            "no colon",
            "  zoë" + hash + ":Zoë of payments  ",
            "plain:" + PASSWORD,
            "system:admin" + hash,
            "bob" + hash,
            "bob:!");
    var file = file(text.getBytes(Charset.forName(encoding)));

    assertThat(List.of("ann", "zoë", "eve", "# eve", "plain", "system:admin", "system", "bob"))
        .filteredOn(user -> file.verify(user, PASSWORD).isPresent())
        .containsExactly("ann", "zoë");
  }

  @Test
  void aNewPasswordOrALostFileEndsWhatWasSignedIn() throws IOException {
    var bob = HtpasswdFile.entry("bob", "same");
    try (var file = file((HtpasswdFile.entry("ann", "old") + "\n" + bob).getBytes(UTF_8))) {
      file.start();
      var annsWord = file.verify("ann", "old").orElseThrow();
      var bobsWord = file.verify("bob", "same").orElseThrow();

      Files.writeString(
          folder.resolve("htpasswd"), HtpasswdFile.entry("ann", "new") + "\n" + bob + "\n");
      await().until(() -> !file.stands(annsWord));
      assertThat(file.verify("ann", "new")).isPresent();
      assertThat(file.stands(bobsWord)).isTrue();

      Files.delete(folder.resolve("htpasswd"));
      await().until(() -> !file.stands(bobsWord));
    }
  }

  @Test
  void aMissingFileIsNamedWithItsFlag() {
    assertThatThrownBy(() -> new HtpasswdFile(folder.resolve("absent")))
        .isInstanceOf(UserError.class)
        .hasMessageContainingAll("absent", "--htpasswd-file", "no such file");
  }

  private static String apache(String flag, String user) {
    var tool = Programs.require("htpasswd").toString();
    return user
        + Command.run(List.of(tool, "-ni", flag, "x"), PASSWORD).orThrow().strip().substring(1);
  }

  private HtpasswdFile file(byte[] content) throws IOException {
    return new HtpasswdFile(Files.write(folder.resolve("htpasswd"), content));
  }
}
