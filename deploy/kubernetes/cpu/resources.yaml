# Requests default to these limits. Each role starts a thread for each core.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: learner
spec:
  template:
    spec:
      containers:
        - name: spar
          resources:
            limits:
              cpu: "4"
              memory: 4Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
spec:
  template:
    spec:
      containers:
        - name: spar
          resources:
            limits:
              cpu: "4"
              memory: 2Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: actor
spec:
  template:
    spec:
      containers:
        - name: spar
          resources:
            limits:
              cpu: "4"
              memory: 2Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: evaluator
spec:
  template:
    spec:
      containers:
        - name: spar
          resources:
            limits:
              cpu: "2"
              memory: 2Gi
