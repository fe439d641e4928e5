# Everything that builds Spar for the CPU. environment-cuda.yml is its twin:
# the two differ only in the LibTorch build and the CUDA toolkit.
name: spar
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.10.0=cpu_mkl*
  - gxx_linux-64=14
  - cmake
  - ninja
  - ccache
  - pkg-config
  - libgrpc=1.80.0
  - libprotobuf=6.33.5
  - libabseil=20260107
  - onednn=3.13.4=omp*
  - libhwy
  - libsqlite
  - zstd
  - nlohmann_json
  - cli11
  - gtest
  - rapidcheck
  - benchmark
