package dev.fleetwarden.api.rbac;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.SelectorSpec;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of a catalog as users write it. */
@ValidationRule(
    value = "has(self.clusterRole) != has(self.role)",
    message = "give exactly one of clusterRole and role")
@ValidationRule(
    value = "!has(self.role) || has(self.namespaces) || has(self.namespaceSelector)",
    message = "a namespaced Role needs namespaces or a namespaceSelector")
@ValidationRule(
    value =
        "!has(self.startsAt) || !has(self.expiresAt) || timestamp(self.startsAt) < timestamp(self.expiresAt)",
    message = "expiresAt must be later than startsAt")
public record BindingSpec(
    @Required
        @Size(min = 1, max = 253)
        @Pattern(NAME)
        @JsonPropertyDescription("The binding's name on the member.")
        @Nullable String name,
    @Size(min = 1, max = 253) @Pattern(NAME) @JsonPropertyDescription("The ClusterRole to grant.")
        @Nullable String clusterRole,
    @Size(min = 1, max = 253)
        @Pattern(NAME)
        @JsonPropertyDescription("The namespaced Role to grant, in place of a ClusterRole.")
        @Nullable String role,
    @JsonPropertyDescription(
            "The role's rules. With them the catalog owns the role too; without, the role must exist.")
        @Nullable List<RuleSpec> rules,
    @JsonPropertyDescription("Who gets the role.") @Nullable List<SubjectSpec> subjects,
    @io.fabric8.generator.annotation.Nullable
        @ValidationRule(
            value = "size(self) > 0",
            message = "must not be empty; leave it out to bind cluster-wide")
        @JsonPropertyDescription(
            "Bind in these namespaces, as each appears. With neither this nor namespaceSelector, the binding is cluster-wide.")
        @JsonDeserialize(using = Blanks.Names.class)
        @Nullable List<String> namespaces,
    @io.fabric8.generator.annotation.Nullable
        @JsonDeserialize(using = Blanks.Selector.class)
        @JsonPropertyDescription("Bind in the namespaces that match, besides those listed.")
        @Nullable SelectorSpec namespaceSelector,
    @Size(max = 40)
        @Pattern(Api.TIME_PATTERN)
        @JsonPropertyDescription("Grant from this time on (RFC 3339).")
        @Nullable String startsAt,
    @Size(max = 40)
        @Pattern(Api.TIME_PATTERN)
        @JsonPropertyDescription("Revoke at this time (RFC 3339). That needs a running operator.")
        @Nullable String expiresAt) {
  static final String NAME = "^[^/%]+$";
}
