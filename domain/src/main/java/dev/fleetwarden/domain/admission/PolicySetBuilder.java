package dev.fleetwarden.domain.admission;

import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.delivery.object.Tree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Objects from elsewhere, on their way into sets: which of them belong in one, and in which. */
public final class PolicySetBuilder {
  /** A hub stores 1.5 MiB at most, with the status. */
  private static final int LARGEST = 1 << 20;

  private final List<AdmissionObject> policies;
  private final List<AdmissionObject> bindings;
  private final List<ParameterReference> references = new ArrayList<>();
  private final Set<ResourceKind> parameterKinds = new HashSet<>();
  private final List<AdmissionObject> crds = new ArrayList<>();
  private final List<AdmissionObject> parameters = new ArrayList<>();

  public PolicySetBuilder(Collection<AdmissionObject> policiesAndBindings) {
    policies = sorted(policiesAndBindings.stream().filter(AdmissionObject::isPolicy));
    bindings = sorted(policiesAndBindings.stream().filter(AdmissionObject::isBinding));
    var byKey = policies.stream().collect(Collectors.toMap(AdmissionObject::key, each -> each));
    policies.forEach(policy -> parameterKindOf(policy).ifPresent(parameterKinds::add));
    for (var binding : bindings) {
      Optional.ofNullable(byKey.get(policyOf(binding)))
          .flatMap(policy -> ParameterReference.of(binding.fields(), policy.fields()))
          .ifPresent(references::add);
    }
  }

  public boolean takesParametersOf(ResourceKind kind) {
    return parameterKinds.contains(ApiKinds.versionless(kind));
  }

  /** Empty where neither Kubernetes' core nor a CRD that has been added tells. */
  public Optional<Boolean> isNamespaced(ResourceKind kind) {
    return kind.group().isEmpty()
        ? Optional.of(!Set.of("Namespace", "Node", "PersistentVolume").contains(kind.kind()))
        : crds.stream()
            .map(AdmissionObject::fields)
            .filter(crd -> CustomKind.of(crd).defines(kind))
            .map(CrdInstaller::isNamespaced)
            .findFirst();
  }

  /** Whether the policies take objects of the kind that this CRD defines. */
  public boolean needsCrd(Tree crd) {
    return parameterKinds.stream().anyMatch(CustomKind.of(crd)::defines);
  }

  public void addCrd(AdmissionObject crd) {
    crds.add(crd);
  }

  /**
   * Whether an object of a {@code paramKind} is meant as a parameter. One of Kubernetes' own kinds
   * is only if a binding says so, since a chart's ConfigMaps and Secrets have other uses.
   */
  public boolean isParameter(AdmissionObject object) {
    var group = object.key().kind().group();
    return (group.contains(".") && !group.endsWith(".k8s.io"))
        || references.stream().anyMatch(each -> each.matches(object.key(), object.metadata()));
  }

  public void addParameter(AdmissionObject parameter) {
    parameters.add(parameter);
  }

  /** The policies that no binding among these puts into effect. */
  public List<ObjectKey> unbound() {
    var bound = bindings.stream().map(PolicySetBuilder::policyOf).collect(Collectors.toSet());
    return policies.stream().map(AdmissionObject::key).filter(key -> !bound.contains(key)).toList();
  }

  /**
   * The manifests of one set, unless there is more than one may hold. A policy stays with its
   * bindings, and the first that takes a kind with its CRD and its parameters.
   */
  public List<List<AdmissionObject>> sets(ToIntFunction<AdmissionObject> bytes) {
    var sets = new ArrayList<List<AdmissionObject>>();
    long size = 0;
    for (var unit : units()) {
      long more = unit.stream().mapToLong(bytes::applyAsInt).sum();
      if (sets.isEmpty()
          || size + more > LARGEST
          || sets.getLast().size() + unit.size() > AdmissionPolicySet.MAX_MANIFESTS) {
        sets.add(new ArrayList<>());
        size = 0;
      }
      sets.getLast().addAll(unit);
      size += more;
    }
    return sets;
  }

  private List<List<AdmissionObject>> units() {
    var units = new LinkedHashMap<ObjectKey, List<AdmissionObject>>();
    var placed = new HashSet<ResourceKind>();
    for (var policy : policies) {
      var unit = new ArrayList<AdmissionObject>();
      var kind = parameterKindOf(policy).filter(placed::add).orElse(null);
      if (kind != null) {
        unit.addAll(sorted(crds.stream().filter(crd -> CustomKind.of(crd.fields()).defines(kind))));
        unit.addAll(
            sorted(
                parameters.stream()
                    .filter(each -> ApiKinds.versionless(each.key().kind()).equals(kind))));
      }
      unit.add(policy);
      units.put(policy.key(), unit);
    }
    bindings.forEach(
        each -> units.computeIfAbsent(policyOf(each), _ -> new ArrayList<>()).add(each));
    return List.copyOf(units.values());
  }

  private static Optional<ResourceKind> parameterKindOf(AdmissionObject policy) {
    return References.parameterKindOf(policy.fields()).map(ApiKinds::versionless);
  }

  private static ObjectKey policyOf(AdmissionObject binding) {
    return References.policyOf(binding.key(), binding.fields());
  }

  private static List<AdmissionObject> sorted(Stream<AdmissionObject> objects) {
    return objects.sorted(Comparator.comparing(AdmissionObject::key)).toList();
  }
}
