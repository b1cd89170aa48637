package dev.fleetwarden.domain.delivery;

/**
 * The order of a pass, across all policies on a member. A phase ends before the next begins, so
 * that an interrupted pass errs toward less access and more enforcement.
 */
public enum Phase {
  /** Take access away. */
  REVOKE,
  /** Write what definitions refer to. */
  PREPARE,
  /** Write what bindings refer to. */
  DEFINE,
  /** Put definitions into effect. */
  BIND,
  /** Take restrictions out of effect. */
  UNBIND,
  /** Remove what bindings referred to. */
  RETIRE,
  /** Remove what definitions referred to. */
  DISCARD
}
