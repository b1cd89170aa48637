package dev.fleetwarden.application.access.signin;

import dev.fleetwarden.domain.access.signin.ClaimMapping;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How to reach an OpenID provider, and how to read its answers.
 *
 * @param scopes when empty, the usual ones that the provider supports
 * @param authorityFile what signs its certificate, in place of the system's roots
 */
public record OidcSettings(
    URI issuer,
    String clientId,
    Path clientSecretFile,
    List<String> scopes,
    ClaimMapping claims,
    Optional<Path> authorityFile) {}
