package dev.fleetwarden.web.provider;

import dev.fleetwarden.application.access.signin.PasswordProvider;
import dev.fleetwarden.application.access.signin.PasswordProviderContract;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

class HtpasswdContractTest extends PasswordProviderContract {
  private final Map<String, String> lines = new LinkedHashMap<>();
  private final Path path;
  @AutoClose private final HtpasswdFile file;

  HtpasswdContractTest(@TempDir Path folder) throws IOException {
    path = Files.createFile(folder.resolve("htpasswd"));
    file = new HtpasswdFile(path);
    file.start();
  }

  @Override
  protected PasswordProvider provider() {
    return file;
  }

  @Override
  protected void set(String user, String password) {
    lines.put(user, HtpasswdFile.entry(user, password));
    save();
  }

  @Override
  protected void remove(String user) {
    lines.remove(user);
    save();
  }

  private void save() {
    try {
      Files.write(path, lines.values());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
