# For each kind that a case can create: where it is served, and the least that it must hold.
Pod: {apiVersion: v1, plural: pods, base: {spec: {containers: [{name: app, image: "quay.io/app:1"}]}}}
Service: {apiVersion: v1, plural: services, base: {spec: {ports: [{port: 80}]}}}
Endpoints: {apiVersion: v1, plural: endpoints}
EndpointSlice: {apiVersion: discovery.k8s.io/v1, plural: endpointslices, base: {addressType: IPv4}}
Ingress: {apiVersion: networking.k8s.io/v1, plural: ingresses}
RoleBinding: {apiVersion: rbac.authorization.k8s.io/v1, plural: rolebindings, base: {roleRef: {kind: ClusterRole, name: view}}}
Deployment:
  apiVersion: apps/v1
  plural: deployments
  base: {spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: quay.io/app}]}}}}
DaemonSet:
  apiVersion: apps/v1
  plural: daemonsets
  base: {spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: quay.io/app}]}}}}
CronJob:
  apiVersion: batch/v1
  plural: cronjobs
  base: {spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: quay.io/app}]}}}}}}
Route: {apiVersion: route.openshift.io/v1, plural: routes, base: {spec: {to: {kind: Service, name: web}}}}
NetworkPolicy: {apiVersion: projectcalico.org/v3, plural: networkpolicies}
GlobalNetworkPolicy: {apiVersion: projectcalico.org/v3, plural: globalnetworkpolicies, cluster: true}
StagedNetworkPolicy: {apiVersion: projectcalico.org/v3, plural: stagednetworkpolicies}
StagedGlobalNetworkPolicy: {apiVersion: projectcalico.org/v3, plural: stagedglobalnetworkpolicies, cluster: true}
StagedKubernetesNetworkPolicy: {apiVersion: projectcalico.org/v3, plural: stagedkubernetesnetworkpolicies}
