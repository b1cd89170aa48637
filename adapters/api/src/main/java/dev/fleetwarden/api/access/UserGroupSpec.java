package dev.fleetwarden.api.access;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who is in a group. */
public record UserGroupSpec(
    @Required
        @Size(max = 10_000)
        @JsonPropertyDescription("The users, by the names that they have once signed in.")
        @Nullable List<String> users,
    @JsonPropertyDescription("Nobody is in the group while this is true.")
        @Nullable Boolean suspend) {}
