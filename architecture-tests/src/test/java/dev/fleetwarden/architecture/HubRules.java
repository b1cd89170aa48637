package dev.fleetwarden.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import dev.fleetwarden.application.runtime.WorkQueue;
import dev.fleetwarden.kubeclient.control.Controller;
import dev.fleetwarden.kubeclient.resource.ObjectName;
import dev.fleetwarden.kubeclient.transport.ApiRequest;
import dev.fleetwarden.kubeclient.watch.DependencyTracker;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.EditReplacePatchable;

/** How adapters may talk to Kubernetes: through the typed client, and on the one loop. */
final class HubRules {
  private static final String KUBECLIENT = "..kubeclient..";
  private static final String MEMBER_DELIVERY = "..member.delivery..";

  private HubRules() {}

  /** A patch goes through our own methods, which take a record and neither a map nor a tree. */
  static ArchRule requestsAreTyped() {
    return noClasses()
        .that(not(resideInAnyPackage(KUBECLIENT, MEMBER_DELIVERY)))
        .should()
        .dependOnClassesThat(belongToAnyOf(ApiRequest.class))
        .orShould()
        .callMethodWhere(
            describe(
                "sends a patch as text",
                (JavaMethodCall call) ->
                    call.getTargetOwner().isAssignableTo(EditReplacePatchable.class)
                        && call.getName().equals("patch")
                        && call.getTarget().getRawParameterTypes().stream()
                            .anyMatch(type -> type.isEquivalentTo(String.class))));
  }

  /** Any other would bring its own credentials and retries, and write while we do not lead. */
  static ArchRule onlyKubeclientMakesAClient() {
    return noClasses()
        .that(not(resideInAnyPackage(KUBECLIENT)))
        .should()
        .dependOnClassesThat(
            describe(
                "are fabric8's own client",
                (JavaClass type) ->
                    type.isAssignableTo("io.fabric8.kubernetes.client.Client")
                        || type.isEquivalentTo(KubernetesClientBuilder.class)));
  }

  static ArchRule controllersRunOnTheLoop() {
    return classes()
        .that()
        .haveSimpleNameEndingWith("Controller")
        .should()
        .beAssignableTo(Controller.class);
  }

  static ArchRule nothingElseQueuesHubObjects() {
    var queue = WorkQueue.class.getName() + "<" + ObjectName.class.getName() + ">";
    return noClasses()
        .that(not(resideInAnyPackage(KUBECLIENT)))
        .should()
        .dependOnClassesThat(belongToAnyOf(DependencyTracker.class))
        .orShould(
            ArchCondition.from(
                describe(
                    "have a queue of objects",
                    (JavaClass type) ->
                        type.getFields().stream()
                            .anyMatch(field -> field.getType().getName().equals(queue)))));
  }
}
