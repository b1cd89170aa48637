# The shop's developers edit their namespaces before production, and only look at them there.
apiVersion: fleetwarden.dev/v1
kind: RBACCatalog
metadata:
  name: shop-preprod
spec:
  clusterSelector:
    matchExpressions:
    - {key: env, operator: In, values: [dev, staging]}
  bindings:
  - name: shop-developers-edit
    clusterRole: edit
    namespaceSelector: {matchLabels: {team: shop}}
    subjects:
    - {kind: Group, name: shop-developers}
---
apiVersion: fleetwarden.dev/v1
kind: RBACCatalog
metadata:
  name: shop-prod
spec:
  clusterSelector: {matchLabels: {env: prod}}
  bindings:
  - name: shop-developers-view
    clusterRole: view
    namespaceSelector: {matchLabels: {team: shop}}
    subjects:
    - {kind: Group, name: shop-developers}

  # Access for an audit, which ends by itself.
  - name: payments-audit
    clusterRole: view
    namespaces: [payments]
    expiresAt: "2030-01-01T00:00:00Z"
    subjects:
    - {kind: User, name: auditor@example.com}
