# The outside client with which the learner's service and credentials are tried.
name: spar-grpcurl
channels:
  - conda-forge
  - nodefaults
dependencies:
  - grpcurl=1.9.3
