package dev.fleetwarden.api.delivery;

import static java.util.Objects.requireNonNullElse;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.domain.delivery.object.Marks;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.delivery.placement.DeliveryOptions;
import dev.fleetwarden.domain.delivery.placement.DesiredState;
import dev.fleetwarden.domain.delivery.placement.Intent;
import dev.fleetwarden.domain.delivery.placement.Tolerance;
import dev.fleetwarden.domain.delivery.placement.WithdrawalHistory;
import dev.fleetwarden.domain.delivery.policy.Policy;
import dev.fleetwarden.domain.delivery.policy.PolicyKind;
import dev.fleetwarden.domain.label.LabelSelector;
import dev.fleetwarden.domain.validation.Violations;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** From a policy's resource to the intent that the engine is given. */
public final class Intents {
  public static final String CONFIRM_WITHDRAWAL = "fleetwarden.dev/confirm-withdrawal";
  public static final String FORCE_DELETE = "fleetwarden.dev/force-delete";
  public static final String FINALIZER = "fleetwarden.dev/withdraw";

  private Intents() {}

  public static PolicyId idOf(HasMetadata resource) {
    return new PolicyId(
        resource.getKind(), Api.fleetOf(resource), resource.getMetadata().getName());
  }

  public static boolean isForced(HasMetadata resource) {
    return Api.annotation(resource, FORCE_DELETE).equals(Optional.of("true"));
  }

  /**
   * Throws {@link InvalidSpecException} with all that is wrong.
   *
   * @param policy maps the kind's own fields; the paths of its violations start below {@code spec}
   */
  public static <S extends PolicySpec> Intent of(
      PolicyResource<S, ?> resource, PolicyKind kind, Function<S, Policy> policy) {
    var spec = Api.required(resource.getSpec(), "spec");
    var violations = new Violations();
    WideningBlanks.refuse(resource, violations);
    var options = violations.attempt("spec", () -> options(resource, spec));
    var mapped = violations.attempt("spec", () -> policy.apply(spec));
    violations.throwIfAny();
    var desiredState =
        spec.suspends()
            ? new DesiredState.Suspended()
            : new DesiredState.Active(mapped.orElseThrow());
    return intent(resource, kind, options.orElseThrow(), desiredState);
  }

  /** For a resource whose spec may be invalid. If even its selector is, any member may be meant. */
  public static Intent withoutPolicy(
      CustomResource<? extends PolicySpec, ?> resource,
      PolicyKind kind,
      DesiredState desiredState) {
    var options =
        Violations.ifValid(() -> options(resource, Api.required(resource.getSpec(), "spec")));
    return intent(
        resource,
        kind,
        options.orElse(DeliveryOptions.selecting(LabelSelector.EVERYTHING)),
        desiredState);
  }

  public static Intent deleting(CustomResource<? extends PolicySpec, ?> resource, PolicyKind kind) {
    var spec = resource.getSpec();
    return withoutPolicy(
        resource, kind, new DesiredState.Deleting(spec != null && spec.orphans(), true));
  }

  /** The intent, with what the hub has stored of the policy's withdrawals. */
  public static Intent resumed(Intent intent, CustomResource<?, ?> stored) {
    return resumed(
        intent,
        stored,
        stored.getStatus() instanceof PolicyStatus status ? Optional.of(status) : Optional.empty());
  }

  /** The same for a kind whose status has more than the shared fields. */
  public static Intent resumed(Intent intent, HasMetadata stored, Optional<PolicyStatus> shared) {
    var uid = Optional.ofNullable(stored.getMetadata().getUid());
    var status = shared.orElse(null);
    if (status == null) {
      return intent.after(new WithdrawalHistory(uid, Optional.empty(), 0, false));
    }
    var history = status.withdrawalHistory();
    boolean held = status.withdrawal() != null;
    if (history != null) {
      return intent.after(
          new WithdrawalHistory(
              uid, Optional.ofNullable(history.selector()), history.closed(), held));
    }
    // Release 0.1.0 stored no history, but its counts show whether this selector has matched.
    boolean matched =
        Objects.equals(status.observedGeneration(), intent.generation())
            && status.members() != null
            && status.members().selected() > 0;
    var selector = Optional.of(intent.options().selector().toString()).filter(_ -> matched);
    return intent.after(new WithdrawalHistory(uid, selector, 0, held));
  }

  private static Intent intent(
      HasMetadata resource, PolicyKind kind, DeliveryOptions options, DesiredState desiredState) {
    return new Intent(
        idOf(resource), Api.generationOf(resource), kind, Marks.FLEETWARDEN, options, desiredState);
  }

  private static DeliveryOptions options(HasMetadata resource, PolicySpec spec) {
    return spec.toOptions().confirming(Api.annotation(resource, CONFIRM_WITHDRAWAL));
  }

  /** A field that the kind lacks is null, as is one that was left out. */
  static DeliveryOptions options(
      SelectingSpec spec,
      @Nullable IntOrString tolerateUnreachable,
      @Nullable Boolean adopt,
      @Nullable Integer withdrawalLimit) {
    var violations = new Violations();
    var selector =
        violations.attempt(
            "clusterSelector", () -> Api.required(spec.clusterSelector(), "").toSelector());
    var tolerance = violations.attempt("tolerateUnreachable", () -> tolerance(tolerateUnreachable));
    violations.throwIfAny();
    return new DeliveryOptions(
        selector.orElseThrow(),
        Boolean.TRUE.equals(adopt),
        tolerance.orElseThrow(),
        requireNonNullElse(withdrawalLimit, DeliveryOptions.DEFAULT_WITHDRAWAL_LIMIT),
        Optional.empty(),
        WithdrawalHistory.NONE);
  }

  private static Tolerance tolerance(@Nullable IntOrString written) {
    return written == null ? Tolerance.NONE : Tolerance.parse(String.valueOf(written.getValue()));
  }
}
