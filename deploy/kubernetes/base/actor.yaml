apiVersion: apps/v1
kind: Deployment
metadata:
  name: actor
spec:
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 50%
  selector:
    matchLabels:
      app.kubernetes.io/component: actor
  template:
    metadata:
      labels:
        app.kubernetes.io/component: actor
    spec:
      containers:
        - name: spar
          args:
            - actor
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
