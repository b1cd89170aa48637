{{- $labels := merge (include "fleetwarden.labels" . | fromYaml) .Values.monitoring.labels }}
{{- if .Values.monitoring.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "fleetwarden.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson $labels }}
spec:
  # The alerts expect one job for each shard.
  jobLabel: fleetwarden.dev/deployment
  selector:
    matchLabels: {{- include "fleetwarden.labels" . | nindent 6 }}
  podMetricsEndpoints:
  - {port: http, path: /metrics}
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "fleetwarden.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson $labels }}
spec: {{- .Files.Get "files/alerts.yaml" | trim | nindent 2 }}
{{- if .Values.monitoring.podMonitor }}
  {{- /* A shard with no pod has no series that a general rule could miss. */}}
  {{- range (include "fleetwarden.shards" . | fromJson).shards }}
    - alert: FleetwardenHasNoLeader
      expr: absent(fleetwarden_leader{namespace="{{ $.Release.Namespace }}", job="{{ .name }}"} == 1)
      for: 5m
      labels: {severity: critical, namespace: {{ quote $.Release.Namespace }}, job: {{ .name }}}
      annotations:
        summary: No replica of {{ .name }} is running its controllers.
  {{- end }}
{{- end }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "fleetwarden.name" . }}-dashboard
  namespace: {{ quote .Release.Namespace }}
  labels: {{ merge (dict "grafana_dashboard" "1") $labels | toJson }}
data:
  fleetwarden.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
