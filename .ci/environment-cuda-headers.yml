# The CUDA runtime's headers, which are all that the CUDA driver needs beyond LibTorch's.
name: spar-cuda-headers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-cudart-dev_linux-64=12.9
  - cuda-crt-dev_linux-64=12.9
