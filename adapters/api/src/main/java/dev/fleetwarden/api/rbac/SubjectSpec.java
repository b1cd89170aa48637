package dev.fleetwarden.api.rbac;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A subject, as both a catalog and Kubernetes' own bindings write it. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SubjectSpec(
    @Required
        @Pattern("^(User|Group|ServiceAccount)$")
        @JsonPropertyDescription("User, Group or ServiceAccount.")
        @Nullable String kind,
    @Required @Size(min = 1) @JsonPropertyDescription("The subject's name.") @Nullable String name,
    @JsonPropertyDescription("A ServiceAccount's namespace.") @Nullable String namespace,
    @JsonPropertyDescription(
            "Accepted so that a subject can be copied from a binding; the kind decides it.")
        @Nullable String apiGroup) {}
