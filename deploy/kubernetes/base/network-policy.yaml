# Nothing else reaches a pod, except its own node, which makes the probes.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: spar
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: spar
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 7000
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: spar
    # Metrics ask for no token.
    - ports:
        - port: 9100
      from:
        - namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: [monitoring, prometheus]
        - namespaceSelector:
            matchLabels:
              spar-metrics: allowed
---
# The processes that train connect to each other on ports of their own choosing.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: spar-training
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values: [learner, trainer]
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: spar
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [learner, trainer]
