package dev.fleetwarden.application.certificate;

import dev.fleetwarden.domain.fleet.Failure;

/** A port could not do what it was asked. The message holds no credential. */
public final class CallFailed extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Failure failure;

  public CallFailed(Failure failure) {
    super(failure.message());
    this.failure = failure;
  }

  public static CallFailed because(String message) {
    return new CallFailed(new Failure.Retriable(Failure.Reason.REJECTED, message));
  }

  public Failure failure() {
    return failure;
  }

  public boolean isStale() {
    return failure instanceof Failure.Stale;
  }

  @Override
  public String getMessage() {
    return failure.message();
  }
}
