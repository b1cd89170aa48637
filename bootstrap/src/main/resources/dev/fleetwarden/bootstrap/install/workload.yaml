# What `fleetwarden manifests` starts from. ChartTest holds it equal to the chart's templates.
- apiVersion: apps/v1
  kind: Deployment
  spec:
    strategy:
      rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    selector: {matchLabels: {fleetwarden.dev/deployment: fleetwarden}}
    template:
      metadata:
        labels:
          app.kubernetes.io/name: fleetwarden
          app.kubernetes.io/instance: fleetwarden
          fleetwarden.dev/deployment: fleetwarden
      spec:
        serviceAccountName: fleetwarden
        enableServiceLinks: false
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {fleetwarden.dev/deployment: fleetwarden}}
        containers:
        - name: fleetwarden
          imagePullPolicy: IfNotPresent
          ports: [{name: http, containerPort: 8080}]
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 90}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
        volumes: [{name: tmp, emptyDir: {sizeLimit: 64Mi}}]
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  spec:
    maxUnavailable: 1
    unhealthyPodEvictionPolicy: AlwaysAllow
    selector: {matchLabels: {fleetwarden.dev/deployment: fleetwarden}}
