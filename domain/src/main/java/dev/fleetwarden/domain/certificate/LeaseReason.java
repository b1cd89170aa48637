package dev.fleetwarden.domain.certificate;

/** The reasons of a lease's Ready condition. */
public enum LeaseReason {
  VALID,
  PENDING,
  DENIED,
  EXPIRED,
  SECRET_NOT_FOUND,
  INVALID_SECRET,
  ISSUER_UNAVAILABLE,
  UNREACHABLE,
  CONFLICT,
  INVALID,
  SUSPENDED
}
