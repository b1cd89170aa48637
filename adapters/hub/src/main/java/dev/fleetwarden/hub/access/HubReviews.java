package dev.fleetwarden.hub.access;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.fleetwarden.application.access.HubAuthorizer;
import dev.fleetwarden.application.runtime.Unavailable;
import dev.fleetwarden.domain.access.Person;
import dev.fleetwarden.domain.access.Requester;
import dev.fleetwarden.domain.fleet.FleetName;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;

/** Asks the hub's authorizer, and remembers its answer for a few seconds. */
public final class HubReviews implements HubAuthorizer {
  private final KubeConnection hub;
  private final Cache<SubjectAccessReview, Boolean> answers =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(5)).build();

  public HubReviews(KubeConnection hub) {
    this.hub = hub;
  }

  @Override
  public boolean maySee(Person person, FleetName fleet) {
    var review =
        new SubjectAccessReviewBuilder()
            .withNewSpec()
            .withUser(person.name())
            .addAllToGroups(Requester.withBuiltInGroups(person.name(), person.groups()).groups())
            .withNewResourceAttributes()
            .withVerb("list")
            .withGroup("fleetwarden.dev")
            .withResource("memberclusters")
            .withNamespace(fleet.value())
            .endResourceAttributes()
            .endSpec()
            .build();
    var allowed = answers.getIfPresent(review);
    if (allowed == null) {
      allowed = ask(review);
      answers.put(review, allowed);
    }
    return allowed;
  }

  private boolean ask(SubjectAccessReview review) {
    try {
      return Boolean.TRUE.equals(hub.client().resource(review).create().getStatus().getAllowed());
    } catch (KubernetesClientException e) {
      throw new Unavailable("Cannot ask the hub who may see a fleet: " + ApiFailures.message(e), e);
    }
  }
}
