# A team may edit every namespace that carries its label, on any member, from the moment it appears.
apiVersion: fleetwarden.dev/v1
kind: RBACCatalog
metadata:
  name: teams
spec:
  clusterSelector: {}
  bindings:
  - name: team-shop
    clusterRole: edit
    subjects: [{kind: Group, name: shop}]
    namespaceSelector: {matchLabels: {tenant: shop}}
  - name: team-analytics
    clusterRole: edit
    subjects: [{kind: Group, name: analytics}]
    namespaceSelector: {matchLabels: {tenant: analytics}}
