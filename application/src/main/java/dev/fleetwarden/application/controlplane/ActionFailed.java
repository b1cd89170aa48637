package dev.fleetwarden.application.controlplane;

import dev.fleetwarden.domain.fleet.Failure;

/** A call through one of this package's ports failed. The message is fit for status. */
public final class ActionFailed extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Failure failure;

  public ActionFailed(Failure failure) {
    super(failure.message(), null, false, false);
    this.failure = failure;
  }

  /** Only an edit helps. */
  public static ActionFailed rejected(String message) {
    return new ActionFailed(new Failure.Terminal(Failure.Reason.REJECTED, message));
  }

  public static ActionFailed unreachable(String message) {
    return new ActionFailed(Failure.unreachable(message));
  }

  public Failure failure() {
    return failure;
  }
}
