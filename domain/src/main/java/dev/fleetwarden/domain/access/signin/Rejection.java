package dev.fleetwarden.domain.access.signin;

import org.jspecify.annotations.Nullable;

/** The provider said no, or said something that cannot be accepted. */
public final class Rejection extends Exception {
  private static final long serialVersionUID = 1;

  private final String reason;
  private final boolean mayBeAboutOfflineAccess;

  public Rejection(String reason) {
    this(reason, null);
  }

  public Rejection(String reason, @Nullable Throwable cause) {
    super(reason, cause);
    this.reason = reason;
    mayBeAboutOfflineAccess = false;
  }

  public Rejection(ProviderError error) {
    var said = "the provider answered " + error;
    super(said);
    reason = said;
    mayBeAboutOfflineAccess = error.mayBeAboutOfflineAccess();
  }

  public String reason() {
    return reason;
  }

  public boolean mayBeAboutOfflineAccess() {
    return mayBeAboutOfflineAccess;
  }
}
