package dev.fleetwarden.api.access;

import dev.fleetwarden.api.Condition;
import dev.fleetwarden.api.ObservedStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a group is in effect. */
public record UserGroupStatus(
    @Nullable Long observedGeneration, @Nullable List<Condition> conditions)
    implements ObservedStatus {}
