package dev.fleetwarden.application.runtime;

/** The hub, a provider or a member gave no answer. That is never a "no", and never a "yes". */
public final class Unavailable extends UserError {
  private static final long serialVersionUID = 1;

  public Unavailable(String message) {
    super(message, false, null);
  }

  public Unavailable(String message, Throwable cause) {
    super(message, false, cause);
  }
}
