# Each namespace labelled as a tenant's gets its own user IDs and SELinux label, the same on every member.
apiVersion: fleetwarden.dev/v1
kind: ProjectPolicy
metadata:
  name: tenants
spec:
  clusterSelector: {}
  namespaceSelector:
    matchExpressions:
    - {key: tenant, operator: Exists}
