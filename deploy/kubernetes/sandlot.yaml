apiVersion: apps/v1
kind: Deployment
metadata:
  name: sandlot
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: sandlot}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sandlot}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      # More than SANDLOT_DRAIN_DELAY and SANDLOT_DRAIN_TIMEOUT together.
      terminationGracePeriodSeconds: 35
      automountServiceAccountToken: false
      # They would be variables that start with SANDLOT_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: sandlot}
      containers:
        - name: sandlot
          image: sandlot
          ports:
            - {name: http, containerPort: 8000}
          envFrom:
            - configMapRef: {name: sandlot}
            - secretRef: {name: sandlot}
          env:
            - name: SANDLOT_DATABASE_URL
              value: postgresql://sandlot:$(POSTGRES_PASSWORD)@postgres/sandlot
            - name: SANDLOT_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@redis
          # A pod gets requests once it has reached the stores, and keeps them through an outage. All pods would drop
          # out together, and a call that the ingress refused in their place would count against the agent.
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          # It does not follow the stores, whose outage a restart would not mend.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/sandlot}
            - {name: tmp, mountPath: /tmp}
      # All that must last is in the stores.
      volumes:
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: sandlot
spec:
  selector: {app.kubernetes.io/name: sandlot}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sandlot
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sandlot}
