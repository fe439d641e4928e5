# In no kustomization, as deleting a namespace deletes its volume, and the run with it.
apiVersion: v1
kind: Namespace
metadata:
  name: spar
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
