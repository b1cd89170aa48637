package dev.fleetwarden.domain.admission.bundle;

import static dev.fleetwarden.domain.admission.bundle.Cel.code;

import dev.fleetwarden.domain.admission.Family;
import java.util.ArrayList;
import java.util.List;

/** Makes each pod prove its right to an image, though the node has it already. */
record AlwaysPullImages() implements Plugin {
  @Override
  public List<PolicyBuilder> policies(List<Plugin> chain) {
    var always = Cel.string("Always");
    var cached = code("c.?imagePullPolicy.orValue('') != 'Always'");
    var atCreation = new ArrayList<Cel>();
    Pods.LISTS.forEach(
        list -> atCreation.add(Patches.inEach(list, cached, "/imagePullPolicy", always)));
    atCreation.add(Patches.inEach("volumes", code("has(c.image)"), "/image/pullPolicy", always));
    return List.of(
        policy(Family.MUTATING)
            .on(PolicyBuilder.CREATE, "v1", "pods")
            .on(PolicyBuilder.UPDATE, "v1", "pods/ephemeralcontainers")
            .patch(
                code(
                    "request.operation == 'CREATE'\n? $1\n: $2",
                    Patches.all(atCreation),
                    Patches.inEach(
                        Pods.EPHEMERAL, Pods.IS_NEW_EPHEMERAL, "/imagePullPolicy", always))),
        policy(Family.VALIDATING)
            .on(PolicyBuilder.WRITE, "v1", "pods", "pods/ephemeralcontainers")
            .require(
                code(
                    "!$1.exists(c, $2) && $3.all(i, i.?pullPolicy.orValue('') == 'Always')",
                    Pods.changedContainers(),
                    cached,
                    Pods.newImageVolumes()),
                "each image's pull policy must be Always"));
  }
}
