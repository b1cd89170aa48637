package dev.fleetwarden.api.fleet;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** How to reach a member, and what it takes part in. */
public record MemberClusterSpec(
    @Required
        @JsonPropertyDescription(
            "The Secret, in this namespace, that holds the member's kubeconfig.")
        @Nullable KubeconfigRef kubeconfigSecretRef,
    @JsonPropertyDescription(
            "The kubeconfig holds a bound ServiceAccount token, to be renewed before it expires.")
        @Nullable Boolean renewToken,
    @JsonPropertyDescription("Signed-in users may reach this member through the hub.")
        @Nullable Boolean gateway,
    @JsonPropertyDescription("The hub's DNS server answers for this member's Services.")
        @Nullable Boolean dns,
    @JsonPropertyDescription(
            "Disconnects: the member keeps what it has, and counts as unreachable.")
        @Nullable Boolean suspend) {

  public static MemberClusterSpec forSecret(String name) {
    return new MemberClusterSpec(new KubeconfigRef(name, null, null), null, null, null, null);
  }

  /** Where in a Secret a kubeconfig is. */
  public record KubeconfigRef(
      @Required @Size(min = 1, max = 253) @JsonPropertyDescription("The Secret's name.")
          @Nullable String name,
      @JsonPropertyDescription(
              "The key; by default value, then kubeconfig, then the Secret's only key.")
          @Nullable String key,
      @JsonPropertyDescription("The context; by default the current one, then the only one.")
          @Nullable String context) {}
}
