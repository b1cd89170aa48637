package dev.fleetwarden.api.files;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** A valid document, as its resource type and as the domain's value. */
public record Loaded<R extends HasMetadata, T>(Document document, R resource, T value) {}
