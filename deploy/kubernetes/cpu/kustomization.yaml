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
patches:
  - path: resources.yaml
