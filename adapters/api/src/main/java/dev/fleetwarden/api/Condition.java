package dev.fleetwarden.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** A condition, as Kubernetes' conventions have it. */
public record Condition(
    @Required @JsonPropertyDescription("Ready, Reconciling or Stalled.") String type,
    @Required @JsonPropertyDescription("True, False or Unknown.") String status,
    @JsonPropertyDescription("The cause, in one word.") @Nullable String reason,
    @JsonPropertyDescription("The cause, for people.") @Nullable String message,
    @JsonPropertyDescription("The generation that this was found for.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription("When the status last changed.")
        @Nullable String lastTransitionTime) {}
