package dev.fleetwarden.web.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.Md5Crypt;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;

/** The hash on one line of an htpasswd file. */
record PasswordHash(Scheme scheme, String text) {
  /** Nothing for crypt and plain text, which are too weak to accept, and for damaged hashes. */
  static Optional<PasswordHash> parse(String text) {
    return Arrays.stream(Scheme.values())
        .filter(scheme -> Pattern.matches(scheme.format, text))
        .findFirst()
        .map(scheme -> new PasswordHash(scheme, text));
  }

  boolean matches(String password) {
    var bytes = password.getBytes(UTF_8);
    return switch (scheme) {
      case BCRYPT -> OpenBSDBCrypt.checkPassword(text, bytes);
      case APR1 -> is(Md5Crypt.apr1Crypt(bytes, text));
      case SHA -> is("{SHA}" + Base64.getEncoder().encodeToString(DigestUtils.sha1(bytes)));
    };
  }

  private boolean is(String computed) {
    return MessageDigest.isEqual(computed.getBytes(UTF_8), text.getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return scheme.toString();
  }

  enum Scheme {
    BCRYPT("\\$2[abxy]?\\$(0[4-9]|[12]\\d|3[01])\\$[./A-Za-z0-9]{53}"),
    APR1("\\$apr1\\$[./A-Za-z0-9]{1,8}\\$[./A-Za-z0-9]{22}"),
    SHA("\\{SHA}[+/A-Za-z0-9]{27}=");

    private final String format;

    Scheme(String format) {
      this.format = format;
    }
  }
}
