# `fleetwarden sandbox --rosa` applies this, with a simulated identity and OCM credentials.
# For a real cluster, see docs/control-planes.md and put in your own account, roles and subnets.
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: ROSAControlPlane
metadata:
  name: shop-eu
  labels: {env: prod}   # the member's labels, by which policies select it
spec:
  rosaClusterName: shop-eu
  version: 4.20.1
  region: eu-west-1
  identityRef: {kind: AWSClusterStaticIdentity, name: platform}
  credentialsSecretRef: {name: rosa-creds-secret}
  subnets: [subnet-0a1b2c3d, subnet-4e5f6a7b]
  availabilityZones: [eu-west-1a]
  oidcID: shop-oidc
  installerRoleARN: arn:aws:iam::123456789012:role/shop-installer
  supportRoleARN: arn:aws:iam::123456789012:role/shop-support
  workerRoleARN: arn:aws:iam::123456789012:role/shop-worker
  rolesRef:
    controlPlaneOperatorARN: arn:aws:iam::123456789012:role/shop-control-plane
    imageRegistryARN: arn:aws:iam::123456789012:role/shop-image-registry
    ingressARN: arn:aws:iam::123456789012:role/shop-ingress
    kmsProviderARN: arn:aws:iam::123456789012:role/shop-kms
    kubeCloudControllerARN: arn:aws:iam::123456789012:role/shop-cloud-controller
    networkARN: arn:aws:iam::123456789012:role/shop-network
    nodePoolManagementARN: arn:aws:iam::123456789012:role/shop-node-pools
    storageARN: arn:aws:iam::123456789012:role/shop-storage
