package dev.fleetwarden.cli.review.importing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.Trees;
import dev.fleetwarden.api.admission.AdmissionPolicySetResource;
import dev.fleetwarden.api.files.Document;
import dev.fleetwarden.cli.review.input.ImportableKind;
import dev.fleetwarden.cli.review.output.RbacTrees;
import dev.fleetwarden.domain.admission.AdmissionObject;
import dev.fleetwarden.domain.admission.ApiKinds;
import dev.fleetwarden.domain.admission.CustomKind;
import dev.fleetwarden.domain.admission.PolicySetBuilder;
import dev.fleetwarden.domain.delivery.object.ObjectKey;
import dev.fleetwarden.domain.delivery.object.ResourceKind;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.domain.validation.Violations;
import dev.fleetwarden.kubeclient.resource.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Kubernetes' own admission policies and bindings, with their parameters and the CRDs of those. */
final class NativeAdmission {
  private final Sources sources;
  private final PolicySetBuilder builder;

  /** Each object as it is to be printed. */
  private final Map<ObjectKey, ObjectNode> manifests = new HashMap<>();

  NativeAdmission(Sources sources) {
    this.sources = sources;
    var policiesAndBindings = new ArrayList<AdmissionObject>();
    sources.take(
        sources.of(ImportableKind.ADMISSION),
        source -> source.key(false),
        (source, key) -> policiesAndBindings.add(parse(source, key)));
    builder = new PolicySetBuilder(policiesAndBindings);
    takeCrds();
    takeParameters();
  }

  List<ObjectNode> sets(Target target) {
    var unbound = builder.unbound().stream().map(ObjectKey::name).toList();
    if (!unbound.isEmpty()) {
      sources.warn(
          "no binding in the files puts these policies into effect: " + Words.few(unbound));
    }
    var sets = new ArrayList<ObjectNode>();
    for (var objects : builder.sets(object -> CatalogDocuments.bytes(manifestOf(object)))) {
      var name = Target.numbered(target.name(), sets.size());
      var set = target.policy(AdmissionPolicySetResource.class, name);
      objects.stream().map(this::manifestOf).forEach(set.withArray("/spec/manifests")::add);
      sets.add(set);
    }
    return sets;
  }

  private void takeCrds() {
    var crds = sources.undecided(document -> isOf(document, CustomKind.DEFINITIONS::equals));
    for (var crd : crds) {
      if (!builder.needsCrd(Trees.mapping(crd.document().json()))) {
        crd.leaveOut("it defines no paramKind of a policy in the files");
      }
    }
    sources.take(
        crds.stream().filter(Source::isUndecided).toList(),
        source -> source.key(false),
        (source, key) -> builder.addCrd(parse(source, key)));
  }

  private void takeParameters() {
    var candidates = sources.undecided(document -> isOf(document, builder::takesParametersOf));
    sources.take(
        candidates,
        source -> source.key(isNamespaced(source)),
        (source, key) -> {
          var object = parse(source, key);
          if (builder.isParameter(object)) {
            builder.addParameter(object);
          } else {
            source.leaveOut("no binding in the files takes it as a parameter");
          }
        });
  }

  /** Where only a member can tell, a namespace does no harm. */
  private boolean isNamespaced(Source source) {
    return builder.isNamespaced(source.key(false).kind()).orElseGet(source::hasNamespace);
  }

  private AdmissionObject parse(Source source, ObjectKey key) {
    var document = source.document();
    var manifest = Json.manifest(document.apiVersion(), document.kind(), key.name());
    var metadata = manifest.withObjectProperty("metadata");
    if (!key.namespace().isEmpty()) {
      metadata.put("namespace", key.namespace());
    }
    RbacTrees.withMetadata(metadata, source.metadata(!key.namespace().isEmpty()));
    source.normalized().forEachEntry(manifest::putIfAbsent);
    var object = AdmissionObject.parse(Trees.mapping(manifest));
    manifests.put(object.key(), manifest);
    return object;
  }

  private ObjectNode manifestOf(AdmissionObject object) {
    return requireNonNull(manifests.get(object.key()));
  }

  private static boolean isOf(Document document, Predicate<ResourceKind> test) {
    return Violations.ifValid(() -> ApiKinds.parse(document.apiVersion(), document.kind()))
        .map(kind -> ResourceKind.of(kind.group(), kind.kind()))
        .filter(test)
        .isPresent();
  }
}
