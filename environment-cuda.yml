# Everything that builds Spar for NVIDIA GPUs. It is environment.yml with the
# CUDA build of LibTorch, and the toolkit that LibTorch's CMake files ask for.
name: spar-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.10.0=cuda129_mkl*
  - gxx_linux-64=14.4.0
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - pkg-config=0.29.2
  - libgrpc=1.80.0
  - libprotobuf=6.33.5
  - libabseil=20260107.1
  - onednn=3.13.4=omp*
  - libhwy=1.4.0
  - libsqlite=3.54.1
  - zstd=1.5.7
  - zlib=1.3.2
  - libiconv=1.18
  - uchardet=0.0.8
  - eigen=5.0.1
  - openssl=3.6.5
  - onnx=1.21.0
  - cpp-httplib=0.43.2
  - prometheus-cpp=1.3.0
  - plotly=7.1.0
  - nlohmann_json=3.12.0
  - cli11=2.7.2
  - gtest=1.17.0
  - rapidcheck=2023.4.13
  - benchmark=1.9.5
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-driver-dev
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - libcublas-dev
  - libcufft-dev
  - libcurand-dev
  - libcusolver-dev
  - libcusparse-dev
