apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
spec:
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 50%
  selector:
    matchLabels:
      app.kubernetes.io/component: trainer
  template:
    metadata:
      labels:
        app.kubernetes.io/component: trainer
    spec:
      containers:
        - name: spar
          args:
            - trainer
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
