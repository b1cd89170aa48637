package dev.fleetwarden.web.provider;

/** The provider said no, or said something that cannot be accepted. */
final class Rejection extends Exception {
  private static final long serialVersionUID = 1;

  Rejection(String why) {
    super(why);
  }

  Rejection(String why, Throwable cause) {
    super(why, cause);
  }
}
