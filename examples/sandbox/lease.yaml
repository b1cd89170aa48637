# A kubeconfig for a CI pipeline, in the Secret ci-deployer. member-1 signs it, and it renews itself.
# To rotate it now: kubectl annotate certificatelease ci-deployer fleetwarden.dev/rotate=1 --overwrite
apiVersion: fleetwarden.dev/v1
kind: CertificateLease
metadata:
  name: ci-deployer
spec:
  secretRef: {name: ci-deployer}
  issuerRef: {name: member-1}
  subject: {commonName: ci, organizations: [deployers]}
  duration: 10m
  remainingTimeThreshold: 0.5
