package dev.fleetwarden.application.access.signin;

import java.util.Optional;

/** The providers that are configured. */
public record Providers(
    Optional<PasswordProvider> passwords, Optional<ExternalProvider> external) {}
