# The programs against which the Slurm script, manifests, metrics and event files are checked.
name: spar-cluster
channels:
  - conda-forge
  - nodefaults
dependencies:
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - etcd=3.4.16
  - apptainer=1.4.5
  - prometheus=2.34.0
  - tensorboard=2.20.0
  - python=3.12
  - setuptools<81  # TensorBoard imports pkg_resources.
  - curl=8
  - jq=1.8
