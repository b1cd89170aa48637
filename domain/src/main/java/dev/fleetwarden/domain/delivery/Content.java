package dev.fleetwarden.domain.delivery;

/** What an object says, apart from its metadata. Immutable and compared by value. */
public interface Content {

  /** Whether the cluster itself keeps this content, so that it must never be adopted. */
  default boolean isKeptByCluster() {
    return false;
  }

  /** For kinds of which only the metadata matters, such as namespaces. */
  record None() implements Content {}
}
