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
patches:
  - path: resources.yaml
