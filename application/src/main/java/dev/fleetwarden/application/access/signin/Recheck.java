package dev.fleetwarden.application.access.signin;

/** One turn at asking the provider about a sign-in, which no other replica has meanwhile. */
interface Recheck {
  /** The last word, with the evidence to spend. */
  Assertion earlier();

  /** Stores the answer, unless the evidence has been replaced meanwhile. It may be repeated. */
  void record(Confirmation answer);
}
