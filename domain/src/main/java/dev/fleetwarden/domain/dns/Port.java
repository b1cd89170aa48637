package dev.fleetwarden.domain.dns;

/**
 * A named port.
 *
 * @param protocol in lower case
 */
public record Port(String name, String protocol, int number) {}
