apiVersion: v1
kind: Service
metadata:
  name: learner
spec:
  clusterIP: None
  # Workers find a restarted learner sooner if its name never fails to resolve.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: learner
  ports:
    - name: grpc
      port: 7000
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: learner
spec:
  serviceName: learner
  replicas: 1
  # Otherwise a pod that never became ready would block the change that cures it.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/component: learner
  template:
    metadata:
      labels:
        app.kubernetes.io/component: learner
    spec:
      # For the checkpoint.
      terminationGracePeriodSeconds: 120
      containers:
        - name: spar
          args:
            - learner
            - $(CONFIG)
            - --dir=/data/run
            # Keep this well under the volume's size.
            - --set=retention.max_game_megabytes=65536
            - --set=retention.keep_models=200
            - --listen=0.0.0.0:7000
            - --health=0.0.0.0:7001
            - --metrics=0.0.0.0:9100
            - --device=$(DEVICE)
          envFrom:
            - configMapRef:
                name: settings
          ports:
            - name: grpc
              containerPort: 7000
          # Ready once the run is open, which may take a while.
          readinessProbe:
            grpc:
              service: spar.v1.Learner
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: credentials
          secret:
            secretName: learner-credentials
            defaultMode: 0440
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 100Gi
