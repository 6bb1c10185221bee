image:
  # Build the Dockerfile, push it to your registry and name it here.
  repository: termfold
  tag: ""  # empty: the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: []  # names

# The service reads these limits and sizes its workers and admission by them.
resources:
  requests: {cpu: 1, memory: 6Gi, ephemeral-storage: 1Gi}
  limits: {cpu: 2, memory: 6Gi}

# /tmp holds uploads and replies in flight, which the service keeps within its memory limit.
scratchSize: 6Gi

replicas: 2  # without the autoscaler
autoscaling:
  enabled: true
  minReplicas: 2
  maxReplicas: 8
  targetCPUUtilization: 80  # percent of the request

disruptionBudget:
  enabled: true
  maxUnavailable: 1

# Each becomes TERMFOLD_<NAME>. Also: workers, threads, memory, queue, stall_seconds, log_level.
settings:
  path_prefix: ""  # such as /termfold; the Ingress uses it too
  queue_seconds: 30
  lame_duck_seconds: 5  # for the endpoints to forget a pod before it stops accepting

# Each becomes TERMFOLD_LIMIT_<NAME>. The Ingress and the grace period follow these two.
limits:
  seconds: 300
  body_bytes: 536870912

# A Secret of your own, with keys separated by commas or newlines. Without one, anyone may call.
apiKeys:
  secretName: ""
  secretKey: keys

# A volume with bundles from `termfold reference build` or `fetch --to`, at its top or one folder down.
referenceVolume: {}
#  persistentVolumeClaim: {claimName: termfold-reference}

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecretName: ""
  annotations: {}  # these win over the body size and time-outs that the chart sets

# Lets in the release's namespace and the peers in `from`, and lets nothing out.
networkPolicy:
  enabled: false
  from: []
  #  - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress-nginx}}
  #  - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}

# A ServiceMonitor and alert rules, for the Prometheus Operator.
monitoring:
  enabled: false
  interval: 30s
  alerts: true
  labels: {}  # those that your Prometheus selects by

# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}

# Set both to null where the platform assigns them, as OpenShift does.
runAsUser: 10001
runAsGroup: 10001

extraEnv: []
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
