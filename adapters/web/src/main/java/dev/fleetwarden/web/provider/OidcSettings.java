package dev.fleetwarden.web.provider;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLSocketFactory;

/**
 * How to reach an OpenID provider, and how to read its answers.
 *
 * @param scopes when empty, the usual ones that the provider supports
 */
public record OidcSettings(
    URI issuer,
    String clientId,
    Path clientSecretFile,
    URI callback,
    List<String> scopes,
    ClaimMapping claims,
    Optional<SSLSocketFactory> trust) {}
