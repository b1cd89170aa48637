package dev.fleetwarden.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the status of each of our kinds has. */
public interface ObservedStatus {
  @JsonPropertyDescription(
      "The generation that this status is about; -1 until the operator has seen the object.")
  @Nullable Long observedGeneration();

  @JsonPropertyDescription(
      "Ready always; Reconciling or Stalled (only an edit helps) while they hold.")
  @Nullable List<Condition> conditions();
}
