package dev.fleetwarden.kubeclient;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.util.Optional;
import okhttp3.HttpUrl;

/**
 * Where an API server is, and how we know that it is the one.
 *
 * @param authority the PEM certificates to trust, in place of the JVM's roots
 */
public record Endpoint(
    HttpUrl url,
    Optional<String> authority,
    boolean insecure,
    Optional<String> tlsServerName,
    Optional<URI> proxy) {

  public Endpoint {
    authority.ifPresent(pem -> Pem.certificates(pem, "the certificate authority"));
    if (insecure && authority.isPresent()) {
      throw KubeconfigException.invalid(
          "a certificate authority and insecure-skip-tls-verify exclude each other");
    }
  }

  /** The address, with no trailing slash. */
  public String server() {
    return url.toString().replaceFirst("/+$", "");
  }

  public Endpoint through(Optional<URI> otherProxy) {
    return new Endpoint(url, authority, insecure, tlsServerName, otherProxy);
  }

  ObjectNode asKubeconfigCluster() {
    var cluster = Json.object().put("server", server());
    authority.ifPresent(pem -> cluster.put("certificate-authority-data", pem.getBytes(UTF_8)));
    tlsServerName.ifPresent(name -> cluster.put("tls-server-name", name));
    proxy.ifPresent(address -> cluster.put("proxy-url", address.toString()));
    return insecure ? cluster.put("insecure-skip-tls-verify", true) : cluster;
  }

  /** A proxy's address may hold a password, so it is left out. */
  @Override
  public String toString() {
    return server();
  }
}
