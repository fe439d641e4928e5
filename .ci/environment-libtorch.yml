# Stands for the LibTorch of a bare node, against which a bundle is brought up.
name: spar-libtorch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.13.0=cpu_mkl*
