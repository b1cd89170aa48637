# Read from a sandbox's hub, less the server's own metadata. Never edit a release's objects.
apiVersion: fleetwarden.dev/v1
kind: AdmissionPolicySet
metadata:
  name: guard-rails
spec:
  bundles:
  - name: origin
    plugins:
      AlwaysPullImages: {}
      ClusterResourceOverride:
        cpuRequestToLimitPercent: 25
        memoryRequestToLimitPercent: 50
      ExternalIPRanger: {}
      IngressAdmission: {}
      LimitPodHardAntiAffinityTopology: {}
      PodNodeConstraints:
        nodeSelectorLabelBlacklist:
        - kubernetes.io/hostname
      RestrictedEndpointsAdmission:
        restrictedCIDRs:
        - 10.128.0.0/14
        - 172.30.0.0/16
      RunOnceDuration:
        activeDeadlineSecondsLimit: 3600
      SecurityContextConstraint: {}
  clusterSelector: {}
status:
  conditions:
  - lastTransitionTime: '2026-12-25T15:15:13Z'
    message: Synced on 2 of 2 members
    observedGeneration: 1
    reason: Synced
    status: 'True'
    type: Ready
  members:
    failed: 0
    selected: 2
    synced: 2
    unreachable: 0
    waiting: 0
  observedGeneration: 1
  rollout:
    course: 71cd8d011fcc1243
    delivered: 452f03ede902e7e3
    started: 1
---
apiVersion: fleetwarden.dev/v1
kind: AdmissionPolicySet
metadata:
  name: rollout
spec:
  bundles:
  - name: origin
    plugins:
      ImagePolicy:
        executionRules:
        - matchRegistries:
          - example.org
          name: no-hub
          reject: true
  clusterSelector: {}
  manifests:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: pinned-images
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - CREATE
          resources:
          - pods
      validations:
      - expression: object.spec.containers.all(c, c.image.matches(':[^/]+$') && !c.image.endsWith(':latest'))
        message: each image needs a digest, or a tag other than latest
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: pinned-images
    spec:
      matchResources:
        namespaceSelector:
          matchExpressions:
          - key: kubernetes.io/metadata.name
            operator: NotIn
            values:
            - kube-system
      policyName: pinned-images
      validationActions:
      - Deny
  rollout:
    waves:
    - clusterSelector:
        matchLabels:
          fleetwarden.dev/member: member-1
      soak: 3s
status:
  conditions:
  - lastTransitionTime: '2026-12-25T15:15:25Z'
    message: Synced on 2 of 2 members
    observedGeneration: 1
    reason: Synced
    status: 'True'
    type: Ready
  members:
    failed: 0
    selected: 2
    synced: 2
    unreachable: 0
    waiting: 0
  observedGeneration: 1
  rollout:
    course: b2be1ba82ec50c2c
    delivered: 44b33921db02ffec
    started: 2
    waves:
    - members: 1
      number: 1
      state: Done
      synced: 1
    - members: 1
      number: 2
      state: Done
      synced: 1
---
apiVersion: fleetwarden.dev/v1
kind: CertificateLease
metadata:
  name: ci-deployer
spec:
  duration: 10m
  issuerRef:
    name: member-1
  remainingTimeThreshold: 0.5
  secretRef:
    name: ci-deployer
  subject:
    commonName: ci
    organizations:
    - deployers
status:
  conditions:
  - lastTransitionTime: '2026-12-25T15:15:23Z'
    message: Valid until 2026-12-25T15:25:23Z
    observedGeneration: 1
    reason: Valid
    status: 'True'
    type: Ready
  lastRotation:
    capped: false
    serialNumber: 8c3d782dbaf74710695fc1256e8a2290
    subject: CN=ci, O=deployers
    time: '2026-12-25T15:15:23Z'
  lifetime: 15m
  notAfter: '2026-12-25T15:25:23Z'
  notBefore: '2026-12-25T15:10:23Z'
  observedGeneration: 1
  renewalTime: '2026-12-25T15:17:53Z'
  rotations: 1
  serialNumber: 8c3d782dbaf74710695fc1256e8a2290
---
apiVersion: fleetwarden.dev/v1
kind: LocalControlPlane
metadata:
  labels:
    env: dev
    ring: canary
  name: member-1
spec:
  featureGates:
    MutatingAdmissionPolicy: true
status:
  conditions:
  - lastTransitionTime: '2026-12-25T15:15:08Z'
    message: The cluster is a member of the fleet
    observedGeneration: 1
    reason: Running
    status: 'True'
    type: Ready
  observedGeneration: 1
  server: https://127.0.0.1:20493
---
apiVersion: fleetwarden.dev/v1
kind: MemberCluster
metadata:
  annotations:
    fleetwarden.dev/control-plane-labels: env
    fleetwarden.dev/owner: LocalControlPlane/fleet/member-2
  labels:
    env: staging
  name: member-2
spec:
  gateway: true
  kubeconfigSecretRef:
    name: member-2-kubeconfig
status:
  clusterID: 0f063fdd-d06b-4342-9b83-294c996c6224
  conditions:
  - lastTransitionTime: '2026-12-25T15:15:09Z'
    message: Connected to https://127.0.0.1:28131
    observedGeneration: 2
    reason: Connected
    status: 'True'
    type: Ready
  kubernetesVersion: v1.34.3
  observedGeneration: 2
  orphans: 0
  policies:
  - kind: AdmissionPolicySet
    name: guard-rails
    state: Synced
  - kind: AdmissionPolicySet
    name: rollout
    state: Synced
  - failure:
      message: it has the IDs 1000000000/10000, which overlap those of the namespace shop
      object: Namespace/old
      reason: Conflict
    kind: ProjectPolicy
    name: tenants
    state: Failed
  - failure:
      message: ClusterRole/missing does not exist, and the catalog gives no rules for it
      object: ClusterRoleBinding/missing
      reason: RoleNotFound
    kind: RBACCatalog
    name: every-field
    state: Failed
  - kind: RBACCatalog
    name: platform
    state: Synced
  - kind: RBACCatalog
    name: shop-preprod
    state: Synced
  - kind: RBACCatalog
    name: teams
    state: Synced
  server: https://127.0.0.1:28131
---
apiVersion: fleetwarden.dev/v1
kind: ProjectPolicy
metadata:
  name: tenants
spec:
  clusterSelector: {}
  namespaceSelector:
    matchExpressions:
    - key: tenant
      operator: Exists
  reuseAfter: 24h
  securityAllocation:
    mcsLabelsPerProject: 5
    mcsRange: s0:/2
    uidRange: 1000000000-1999999999/10000
  tolerateUnreachable: 1
status:
  blocks:
    capacity: 100000
    taken: 2
  conditions:
  - lastTransitionTime: '2026-12-25T15:15:19Z'
    message: Failed on member-2
    observedGeneration: 2
    reason: Failed
    status: 'False'
    type: Ready
  - lastTransitionTime: '2026-12-25T15:15:19Z'
    message: Failed on member-2
    observedGeneration: 2
    reason: Failed
    status: 'True'
    type: Reconciling
  failures:
  - member: member-2
    message: it has the IDs 1000000000/10000, which overlap those of the namespace shop
    object: Namespace/old
    reason: Conflict
    retriable: false
  members:
    failed: 1
    selected: 2
    synced: 1
    unreachable: 0
    waiting: 0
  observedGeneration: 2
---
apiVersion: fleetwarden.dev/v1
kind: RBACCatalog
metadata:
  name: every-field
spec:
  adopt: true
  bindings:
  - clusterRole: missing
    expiresAt: '2036-01-01T00:00:00Z'
    name: missing
    startsAt: '2026-01-01T00:00:00Z'
    subjects:
    - kind: User
      name: zoë
  - name: reader
    namespaces:
    - shop
    role: reader
    rules:
    - apiGroups:
      - ''
      resourceNames:
      - app
      resources:
      - configmaps
      verbs:
      - get
    subjects:
    - kind: ServiceAccount
      name: app
      namespace: shop
  clusterSelector:
    matchExpressions:
    - key: env
      operator: NotIn
      values:
      - lab
  deletionPolicy: Orphan
  suspend: false
  tolerateUnreachable: 5%
  withdrawalLimit: 2
status:
  conditions:
  - lastTransitionTime: '2026-12-25T15:15:25Z'
    message: Failed on member-1, member-2
    observedGeneration: 1
    reason: Failed
    status: 'False'
    type: Ready
  - lastTransitionTime: '2026-12-25T15:15:25Z'
    message: Failed on member-1, member-2
    observedGeneration: 1
    reason: Failed
    status: 'True'
    type: Reconciling
  failures:
  - member: member-1
    message: ClusterRole/missing does not exist, and the catalog gives no rules for it
    object: ClusterRoleBinding/missing
    reason: RoleNotFound
    retriable: false
  - member: member-2
    message: ClusterRole/missing does not exist, and the catalog gives no rules for it
    object: ClusterRoleBinding/missing
    reason: RoleNotFound
    retriable: false
  members:
    failed: 2
    selected: 2
    synced: 0
    unreachable: 0
    waiting: 0
  observedGeneration: 1
---
apiVersion: fleetwarden.dev/v1
kind: RBACCatalog
metadata:
  name: teams
spec:
  bindings:
  - clusterRole: edit
    name: team-shop
    namespaceSelector:
      matchLabels:
        tenant: shop
    subjects:
    - kind: Group
      name: shop
  - clusterRole: edit
    name: team-analytics
    namespaceSelector:
      matchLabels:
        tenant: analytics
    subjects:
    - kind: Group
      name: analytics
  clusterSelector: {}
status:
  conditions:
  - lastTransitionTime: '2026-12-25T15:15:10Z'
    message: Synced on 2 of 2 members
    observedGeneration: 1
    reason: Synced
    status: 'True'
    type: Ready
  members:
    failed: 0
    selected: 2
    synced: 2
    unreachable: 0
    waiting: 0
  observedGeneration: 1
---
apiVersion: fleetwarden.dev/v1
kind: UserGroup
metadata:
  name: shop
spec:
  users:
  - ann
  - zoë
status:
  conditions:
  - lastTransitionTime: '2026-12-25T15:15:25Z'
    message: The group has 2 users
    observedGeneration: 1
    reason: Active
    status: 'True'
    type: Ready
  observedGeneration: 1
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: ROSAControlPlane
metadata:
  labels:
    env: prod
  name: shop-eu
spec:
  availabilityZones:
  - eu-west-1a
  credentialsSecretRef:
    name: rosa-creds-secret
  enableExternalAuthProviders: false
  endpointAccess: Public
  fips: Disabled
  identityRef:
    kind: AWSClusterStaticIdentity
    name: platform
  installerRoleARN: arn:aws:iam::123456789012:role/shop-installer
  oidcID: shop-oidc
  region: eu-west-1
  rolesRef:
    controlPlaneOperatorARN: arn:aws:iam::123456789012:role/shop-control-plane
    imageRegistryARN: arn:aws:iam::123456789012:role/shop-image-registry
    ingressARN: arn:aws:iam::123456789012:role/shop-ingress
    kmsProviderARN: arn:aws:iam::123456789012:role/shop-kms
    kubeCloudControllerARN: arn:aws:iam::123456789012:role/shop-cloud-controller
    networkARN: arn:aws:iam::123456789012:role/shop-network
    nodePoolManagementARN: arn:aws:iam::123456789012:role/shop-node-pools
    storageARN: arn:aws:iam::123456789012:role/shop-storage
  rosaClusterName: shop-eu
  subnets:
  - subnet-0a1b2c3d
  - subnet-4e5f6a7b
  supportRoleARN: arn:aws:iam::123456789012:role/shop-support
  version: 4.20.1
  versionGate: WaitForAcknowledge
  workerRoleARN: arn:aws:iam::123456789012:role/shop-worker
---
apiVersion: apps/v1
data:
  bundles:
  - name: origin
    plugins:
      AlwaysPullImages: {}
      ClusterResourceOverride:
        cpuRequestToLimitPercent: 25
        memoryRequestToLimitPercent: 50
      ExternalIPRanger: {}
      IngressAdmission: {}
      LimitPodHardAntiAffinityTopology: {}
      PodNodeConstraints:
        nodeSelectorLabelBlacklist:
        - kubernetes.io/hostname
      RestrictedEndpointsAdmission:
        restrictedCIDRs:
        - 10.128.0.0/14
        - 172.30.0.0/16
      RunOnceDuration:
        activeDeadlineSecondsLimit: 3600
      SecurityContextConstraint: {}
kind: ControllerRevision
metadata:
  labels:
    app.kubernetes.io/managed-by: fleetwarden
    fleetwarden.dev/policy-set: 5e2a7a899c876360
  name: guard-rails-e6dac252-452f03ede902e7e3
revision: 1
---
apiVersion: apps/v1
data:
  bundles:
  - name: origin
    plugins:
      ImagePolicy:
        executionRules:
        - matchRegistries:
          - example.org
          name: no-hub
          reject: true
  manifests:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: pinned-images
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - CREATE
          resources:
          - pods
      validations:
      - expression: object.spec.containers.all(c, c.image.matches(':[^/]+$') && !c.image.endsWith(':latest'))
        message: each image needs a digest, or a tag other than latest
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: pinned-images
    spec:
      matchResources:
        namespaceSelector:
          matchExpressions:
          - key: kubernetes.io/metadata.name
            operator: NotIn
            values:
            - kube-system
      policyName: pinned-images
      validationActions:
      - Deny
kind: ControllerRevision
metadata:
  labels:
    app.kubernetes.io/managed-by: fleetwarden
    fleetwarden.dev/policy-set: a4fa034cc780dbd7
  name: rollout-74e73859-44b33921db02ffec
revision: 1
---
apiVersion: v1
data:
  gone: uids=1000010000/10000 mcs=s0:c3,c2 absent-since=2026-12-25T15:15:26.386160456Z
  old: reserved=1000000000/10000
  shop: uids=1000000000/10000 mcs=s0:c1,c0
kind: ConfigMap
metadata:
  annotations:
    fleetwarden.dev/commit: '5'
    fleetwarden.dev/pages: ''
  labels:
    app.kubernetes.io/managed-by: fleetwarden
    fleetwarden.dev/project-ledger: head
  name: fleetwarden-projects
