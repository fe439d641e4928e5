# The programs that read what Spar exports, and the checkers of our Python.
name: spar-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - onnxruntime=1.24.2=*cpu
  - onnx=1.21.0
  - safetensors=0.8.0
  - numpy=2.5.4
  - ruff=0.16.9
  - mypy=1.20.0
