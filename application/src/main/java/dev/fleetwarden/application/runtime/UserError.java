package dev.fleetwarden.application.runtime;

import org.jspecify.annotations.Nullable;

/** A mistake or a mishap that a person can act on. It is shown as one line, with no stack trace. */
public class UserError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean badInput;

  protected UserError(String message, boolean badInput, @Nullable Throwable cause) {
    super(message, cause);
    this.badInput = badInput;
  }

  /** Wrong usage or input: exit code 2. */
  public static UserError badInput(String message) {
    return new UserError(message, true, null);
  }

  public static UserError badInput(String message, Throwable cause) {
    return new UserError(message, true, cause);
  }

  /** A sound request that could not be carried out: exit code 1. */
  public static UserError failed(String message) {
    return new UserError(message, false, null);
  }

  public static UserError failed(String message, Throwable cause) {
    return new UserError(message, false, cause);
  }

  public boolean isBadInput() {
    return badInput;
  }
}
