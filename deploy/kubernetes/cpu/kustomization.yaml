apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: spar
resources:
  - ../base
images:
  - name: spar
    newName: spar  # Where you pushed it.
    newTag: cpu
configMapGenerator:
  - name: settings
    literals:
      - CONFIG=go9
      - DEVICE=cpu
# From `spar plan CONFIG --processes 5`.
replicas:
  - {name: trainer, count: 1}
  - {name: actor, count: 2}
  - {name: evaluator, count: 1}
patches:
  - path: resources.yaml
