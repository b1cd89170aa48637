# The policies of the fleet "fleet" that own the objects of member.yaml.
apiVersion: fleetwarden.dev/v1
kind: RBACCatalog
metadata: {name: released}
spec:
  clusterSelector: {}
  bindings:
  - name: released-oncall
    clusterRole: released-oncall
    rules: [{apiGroups: [""], resources: [pods], verbs: [get, list]}]
    subjects: [{kind: Group, name: released-sre}]
    expiresAt: "2126-01-01T09:00:00Z"
  - name: released-reader
    role: released-reader
    namespaces: [default]
    rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
    subjects: [{kind: ServiceAccount, name: released-app, namespace: default}]
---
apiVersion: fleetwarden.dev/v1
kind: AdmissionPolicySet
metadata: {name: released}
spec:
  clusterSelector: {}
  manifests:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: released-replicas, labels: {team: shop}}
    spec:
      matchConstraints:
        resourceRules:
        - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
      validations:
      - expression: object.spec.replicas <= 20
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: released-replicas}
    spec: {policyName: released-replicas, validationActions: [Audit]}
