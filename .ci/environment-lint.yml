name: spar-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22=22.1.0  # Holds the compiler headers, such as stddef.h, that clang-tidy needs.
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - shellcheck=0.11.0
