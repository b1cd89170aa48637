package dev.fleetwarden.bootstrap.sandbox;

import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.access.gateway.PublicUrl;
import dev.fleetwarden.pki.controlplane.SelfSignedAuthority;
import dev.fleetwarden.web.provider.HtpasswdFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that {@code run} needs to serve sign-in on this machine alone: a certificate from an
 * authority of its own, and users who share a generated password.
 */
public record LoopbackSite(Path folder, int port, String password) {
  private static final String HOST = "127.0.0.1";
  private static final int PASSWORD_BYTES = 12;

  /** Writes the files into {@code folder}, which only its owner should be able to read. */
  public static LoopbackSite create(
      Path folder, int port, List<String> users, String... moreHosts) {
    var entropy = new byte[PASSWORD_BYTES];
    new SecureRandom().nextBytes(entropy);
    var site = new LoopbackSite(folder, port, HexFormat.of().formatHex(entropy));
    var authority = new SelfSignedAuthority("Fleetwarden sandbox");
    var serving =
        authority.serving(
            Stream.concat(Stream.of(HOST, "localhost"), Stream.of(moreHosts)).toList());
    write(site.authority(), authority.root().certificatePem());
    write(site.certificate(), serving.certificatePem());
    write(site.key(), serving.keyPem());
    write(
        site.htpasswd(),
        users.stream()
            .map(user -> HtpasswdFile.entry(user, site.password()) + "\n")
            .collect(Collectors.joining()));
    return site;
  }

  public PublicUrl url() {
    return new PublicUrl("https://" + HOST + ":" + port);
  }

  public Path authority() {
    return folder.resolve("ca.crt");
  }

  public Path certificate() {
    return folder.resolve("tls.crt");
  }

  public Path key() {
    return folder.resolve("tls.key");
  }

  public Path htpasswd() {
    return folder.resolve("htpasswd");
  }

  public List<String> flags() {
    return List.of(
        "--public-url=" + url(),
        "--https-address=" + HOST + ":" + port,
        "--tls-cert-file=" + certificate(),
        "--tls-key-file=" + key(),
        "--public-ca-file=" + authority(),
        "--htpasswd-file=" + htpasswd());
  }

  private static void write(Path file, String text) {
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw UserError.failed("cannot write " + file, e);
    }
  }

  @Override
  public String toString() {
    return url().toString();
  }
}
