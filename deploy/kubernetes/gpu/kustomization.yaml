apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: spar
resources:
  - ../base
images:
  - name: spar
    newName: spar  # Where you pushed it.
    newTag: cuda
configMapGenerator:
  - name: settings
    literals:
      - CONFIG=go9-gpu
      - DEVICE=cuda
# From `spar plan CONFIG --processes 6 --gpu`.
replicas:
  - {name: trainer, count: 1}
  - {name: actor, count: 3}
  - {name: evaluator, count: 1}
patches:
  - path: resources.yaml
