package dev.fleetwarden.domain.delivery;

/** Which incarnation and version of an object was seen: the precondition of a write. */
public record Revision(String uid, String resourceVersion) {
  /** Of an object that exists only in a projection. */
  public static final Revision PROJECTED = new Revision("", "");
}
