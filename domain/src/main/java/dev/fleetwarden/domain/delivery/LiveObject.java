package dev.fleetwarden.domain.delivery;

/** An object as a member holds it. */
public record LiveObject(ObjectKey key, Revision revision, Metadata metadata, Content content) {}
