package dev.fleetwarden.cli.review.importing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetwarden.api.Api;
import dev.fleetwarden.api.files.Document;
import dev.fleetwarden.application.runtime.UserError;
import dev.fleetwarden.domain.rbac.CatalogBuilder;
import dev.fleetwarden.domain.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Turns other tools' documents into ours, each of which {@code validate} would pass. */
record FileImport(Sources sources, Target target) {
  List<ObjectNode> run() {
    var documents = new ArrayList<ObjectNode>();
    var builder = new CatalogBuilder();
    NativeRbac.addTo(builder, sources);
    RbacDefinitions.addTo(builder, sources);
    var policies = RbacPolicies.draftsOf(sources);
    var admission = new NativeAdmission(sources);
    var ofOpenShift = new OpenShiftKinds(sources, target).documents();
    sources.throwIfAnyIsWrong();

    if (!builder.isEmpty()) {
      documents.addAll(CatalogDocuments.of(builder, target.name(), target));
      warnOfMissingRoles(builder);
    }
    policies.forEach((name, policy) -> documents.addAll(CatalogDocuments.of(policy, name, target)));
    documents.addAll(admission.sets(target));
    documents.addAll(ofOpenShift);
    sources.undecided(_ -> true).forEach(each -> each.leaveOut(whyNot(each.document())));
    validate(documents);
    return documents;
  }

  private void warnOfMissingRoles(CatalogBuilder builder) {
    var missing = builder.missingRoles();
    if (!missing.isEmpty()) {
      sources.warn(
          "these roles are granted and are not in the files, so the members must have them: "
              + Words.few(missing));
    }
  }

  private static String whyNot(Document document) {
    if (document.kind().isEmpty()) {
      return "it is no Kubernetes object";
    }
    if (document.apiVersion().startsWith(Api.GROUP + "/")) {
      return "it is of Fleetwarden's API already";
    }
    return document.kind().equals("Kustomization")
            && document.apiVersion().startsWith("kustomize.config")
        ? "it is not carried out; pipe kubectl kustomize into import -f -"
        : "no kind of Fleetwarden's holds a %s of %s"
            .formatted(document.kind(), document.apiVersion());
  }

  private void validate(List<ObjectNode> documents) {
    var titles = new HashSet<String>();
    for (var document : documents) {
      var title = Target.title(document);
      if (!titles.add(title)) {
        throw UserError.badInput(
            "two documents would be " + title + "; import their sources apart, or pass --name");
      }
      var violations = sources.violationsOf(document);
      if (!violations.isEmpty()) {
        throw UserError.badInput(title + " would not be valid: " + Words.few(violations));
      }
    }
  }
}
