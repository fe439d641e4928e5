# Requests default to these limits. Each role starts a thread for each core.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: learner
spec:
  template:
    spec:
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
          effect: NoSchedule
      containers:
        - name: spar
          resources:
            limits:
              cpu: "8"
              memory: 16Gi
              nvidia.com/gpu: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
spec:
  template:
    spec:
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
          effect: NoSchedule
      containers:
        - name: spar
          resources:
            limits:
              cpu: "8"
              memory: 8Gi
              nvidia.com/gpu: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: actor
spec:
  template:
    spec:
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
          effect: NoSchedule
      containers:
        - name: spar
          resources:
            limits:
              cpu: "8"
              memory: 8Gi
              nvidia.com/gpu: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: evaluator
spec:
  template:
    spec:
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
          effect: NoSchedule
      containers:
        - name: spar
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
              nvidia.com/gpu: 1
