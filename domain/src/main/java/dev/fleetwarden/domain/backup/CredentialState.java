package dev.fleetwarden.domain.backup;

import dev.fleetwarden.domain.access.Omission;

/** What came of trying a credential. */
public record CredentialState(Verdict verdict, String message) {
  public static final CredentialState WORKS = new CredentialState(Verdict.WORKS, "");
  public static final CredentialState LEFT_TO_THE_OPERATOR =
      unknown("only the operator can try it; fleetwarden status shows the result once it has");

  /** Only an answer, or a credential that is plainly unfit, counts as broken. */
  public enum Verdict {
    WORKS,
    BROKEN,
    UNKNOWN
  }

  public static CredentialState broken(String why) {
    return new CredentialState(Verdict.BROKEN, why);
  }

  public static CredentialState unknown(String why) {
    return new CredentialState(Verdict.UNKNOWN, why);
  }

  /** Of a member that gave no answer. */
  public static CredentialState of(Omission omission) {
    var verdict =
        switch (omission.reason()) {
          case UNAUTHORIZED, SECRET_NOT_FOUND, INVALID_KUBECONFIG, UNSAFE_KUBECONFIG ->
              Verdict.BROKEN;
          case UNREACHABLE,
              SUSPENDED,
              DUPLICATE_MEMBER,
              UNREADABLE,
              NOT_BEHIND_GATEWAY,
              NOT_ALLOWED ->
              Verdict.UNKNOWN;
        };
    return new CredentialState(verdict, omission.message());
  }

  public boolean isBroken() {
    return verdict == Verdict.BROKEN;
  }
}
