# What policies.yaml left on a sandbox's member, less the server's own metadata.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    fleetwarden.dev/owner: RBACCatalog/fleet/released
  labels:
    app.kubernetes.io/managed-by: fleetwarden
    fleetwarden.dev/fleet: fleet
  name: released-oncall
rules:
- apiGroups:
  - ''
  resources:
  - pods
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    fleetwarden.dev/expires-at: '2126-01-01T09:00:00Z'
    fleetwarden.dev/owner: RBACCatalog/fleet/released
  labels:
    app.kubernetes.io/managed-by: fleetwarden
    fleetwarden.dev/fleet: fleet
  name: released-oncall
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: released-oncall
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: released-sre
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    fleetwarden.dev/owner: RBACCatalog/fleet/released
  labels:
    app.kubernetes.io/managed-by: fleetwarden
    fleetwarden.dev/fleet: fleet
  name: released-reader
  namespace: default
rules:
- apiGroups:
  - ''
  resources:
  - configmaps
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    fleetwarden.dev/owner: RBACCatalog/fleet/released
  labels:
    app.kubernetes.io/managed-by: fleetwarden
    fleetwarden.dev/fleet: fleet
  name: released-reader
  namespace: default
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: released-reader
subjects:
- kind: ServiceAccount
  name: released-app
  namespace: default
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    fleetwarden.dev/authored-labels: team
    fleetwarden.dev/owner: AdmissionPolicySet/fleet/released
  labels:
    app.kubernetes.io/managed-by: fleetwarden
    fleetwarden.dev/fleet: fleet
    team: shop
  name: released-replicas
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
    - apiGroups:
      - apps
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - deployments
      scope: '*'
  validations:
  - expression: object.spec.replicas <= 20
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    fleetwarden.dev/owner: AdmissionPolicySet/fleet/released
  labels:
    app.kubernetes.io/managed-by: fleetwarden
    fleetwarden.dev/fleet: fleet
  name: released-replicas
spec:
  policyName: released-replicas
  validationActions:
  - Audit
