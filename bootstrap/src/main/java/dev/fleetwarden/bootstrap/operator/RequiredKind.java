package dev.fleetwarden.bootstrap.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** A kind that the hub must serve before anything starts. The build generates its CRD. */
public record RequiredKind(Class<? extends HasMetadata> type) {}
