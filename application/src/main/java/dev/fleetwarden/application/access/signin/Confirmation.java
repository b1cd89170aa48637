package dev.fleetwarden.application.access.signin;

/** What a provider says when it is asked again. */
public sealed interface Confirmation {
  /** A fresh word for the same user, with the evidence for the next time. */
  record Confirmed(Assertion assertion) implements Confirmation {}

  record Ended(String reason) implements Confirmation {}

  /**
   * The provider spent the evidence, and then a later step failed.
   *
   * @param earlier the earlier word, with the evidence for the next time
   */
  record Unfinished(Assertion earlier, String reason) implements Confirmation {}
}
