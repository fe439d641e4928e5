apiVersion: apps/v1
kind: Deployment
metadata:
  name: evaluator
spec:
  # No replicas are given, so that applying this again does not undo a scaling.
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 50%
  selector:
    matchLabels:
      app.kubernetes.io/component: evaluator
  template:
    metadata:
      labels:
        app.kubernetes.io/component: evaluator
    spec:
      containers:
        - name: spar
          args:
            - evaluator
            - --learner=learner:7000
            - --health=0.0.0.0:7001
            - --metrics=0.0.0.0:9100
            - --device=$(DEVICE)
          envFrom:
            - configMapRef:
                name: settings
      volumes:
        - name: credentials
          secret:
            secretName: worker-credentials
            defaultMode: 0440
