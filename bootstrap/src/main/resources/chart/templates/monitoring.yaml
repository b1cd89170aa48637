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
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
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
