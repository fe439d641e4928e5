# Apply ../cpu or ../gpu, after ../namespace.yaml and:  ./run credentials deploy/kubernetes/base/credentials
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - learner.yaml
  - trainer.yaml
  - actor.yaml
  - evaluator.yaml
  - network-policy.yaml
labels:
  - pairs:
      app.kubernetes.io/name: spar
    includeSelectors: true
secretGenerator:
  - name: learner-credentials
    files:
      - credentials/ca.pem
      - credentials/token
      - credentials/learner.pem
      - credentials/learner.key
  # Without the key, a worker cannot pose as the learner.
  - name: worker-credentials
    files:
      - credentials/ca.pem
      - credentials/token
patches:
  - path: every-pod.yaml
    target:
      kind: StatefulSet|Deployment
