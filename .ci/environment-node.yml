name: spar-node
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=24.16.0
