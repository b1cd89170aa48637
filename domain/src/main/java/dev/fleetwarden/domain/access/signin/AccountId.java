package dev.fleetwarden.domain.access.signin;

import dev.fleetwarden.domain.digest.Digests;
import java.util.HexFormat;

/** The hash that names an account at a provider, whichever claim names its user here. */
public record AccountId(String hex) {
  public static AccountId of(String issuer, String subject) {
    return new AccountId(HexFormat.of().formatHex(Digests.sha256(issuer + " " + subject)));
  }
}
