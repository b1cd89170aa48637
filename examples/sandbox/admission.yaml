# Guard rails for pods. A change reaches member-1 first, and the others once it has held there.
apiVersion: fleetwarden.dev/v1
kind: AdmissionPolicySet
metadata:
  name: guard-rails
spec:
  clusterSelector: {}
  rollout:
    waves:
    - clusterSelector: {matchLabels: {fleetwarden.dev/member: member-1}}
      soak: 3s
  bundles:
  - name: origin
    plugins:
      # A pod that runs to completion gets an hour at most.
      RunOnceDuration: {activeDeadlineSecondsLimit: 3600}
  manifests:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: pinned-images
    spec:
      matchConstraints:
        resourceRules:
        - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
      validations:
      - expression: >-
          object.spec.containers.all(c, c.image.matches(':[^/]+$') && !c.image.endsWith(':latest'))
        message: each image needs a digest, or a tag other than latest
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: pinned-images
    spec:
      policyName: pinned-images
      validationActions: [Deny]
      matchResources:
        namespaceSelector:
          matchExpressions:
          - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
