# What the roles have in common. The kind and the name are not read.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9100"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/arch: amd64
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: spar
          image: spar
          env:
            - name: SPAR_CREDENTIALS
              value: /credentials
            - name: XDG_CACHE_HOME
              value: /tmp
          ports:
            - name: health
              containerPort: 7001
            - name: metrics
              containerPort: 9100
          # Probes cannot speak TLS, so they have a port of their own.
          startupProbe:
            grpc:
              port: 7001
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            grpc:
              port: 7001
            timeoutSeconds: 5
          livenessProbe:
            grpc:
              port: 7001
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: credentials
              mountPath: /credentials
              readOnly: true
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: 256Mi
