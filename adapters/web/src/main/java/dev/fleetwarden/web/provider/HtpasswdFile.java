package dev.fleetwarden.web.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetwarden.application.access.signin.Assertion;
import dev.fleetwarden.application.access.signin.PasswordProvider;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.web.http.FileWatcher;
import dev.fleetwarden.web.http.TextFiles;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The users of an htpasswd file, which is read again whenever it changes. */
public final class HtpasswdFile extends FileWatcher implements PasswordProvider {
  private static final Logger LOG = LoggerFactory.getLogger(HtpasswdFile.class);
  private static final int MAX_PASSWORD_LENGTH = 256;
  private static final int BCRYPT_COST = 10;

  private final Path file;
  private volatile Map<String, PasswordHash> users;

  public HtpasswdFile(Path file) {
    super(file);
    this.file = file;
    users = parse(TextFiles.read(file, "--htpasswd-file"));
  }

  /** A line for such a file. */
  public static String entry(String user, String password) {
    var salt = new byte[16];
    new SecureRandom().nextBytes(salt);
    return user + ":" + OpenBSDBCrypt.generate("2y", password.getBytes(UTF_8), salt, BCRYPT_COST);
  }

  @Override
  public Optional<Assertion> verify(String user, String password) {
    var known = users;
    if (known.isEmpty() || password.isEmpty() || password.length() > MAX_PASSWORD_LENGTH) {
      return Optional.empty();
    }
    // An unknown name costs as much as a known one, so that timing does not tell them apart.
    var hash = known.getOrDefault(user, known.values().iterator().next());
    return hash.matches(password) && known.containsKey(user)
        ? Optional.of(new Assertion(new Person(user, Set.of()), hash.text()))
        : Optional.empty();
  }

  @Override
  public boolean stands(Assertion earlier) {
    var hash = users.get(earlier.person().name());
    return hash != null && hash.text().equals(earlier.evidence());
  }

  @Override
  protected void reload() {
    try {
      users = parse(TextFiles.read(file, "--htpasswd-file"));
      LOG.info("Read {} from {}", Words.count(users.size(), "user"), file);
    } catch (UserError e) {
      users = Map.of();
      LOG.warn("{}. No password works until it is back.", e.getMessage());
    }
  }

  private Map<String, PasswordHash> parse(String text) {
    var parsed = new HashMap<String, PasswordHash>();
    var lines = text.lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      var line = lines.get(i);
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      // A third field is a comment, as nginx and Apache read it.
      var fields = line.split(":", 3);
      var hash = fields.length < 2 ? Optional.<PasswordHash>empty() : PasswordHash.parse(fields[1]);
      if (hash.isPresent() && Person.isAssertable(fields[0])) {
        parsed.put(fields[0], hash.get());
      } else {
        // The last line for a name wins, so "ann:!" locks Ann out.
        parsed.remove(fields[0]);
        LOG.warn("{}:{}: skipped; expected NAME:HASH with bcrypt, apr1 or SHA", file, i + 1);
      }
    }
    return parsed;
  }
}
