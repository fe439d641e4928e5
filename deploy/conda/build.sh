#!/usr/bin/env bash
# build.sh library|trainer: builds that part of Spar into $PREFIX, for recipe.yaml.
set -euo pipefail
component=$1

if [[ $component == library ]]; then
  library_only=ON targets=(libspar spar-engine)
else
  library_only=OFF targets=(spar)
fi

# Spar is tuned and tested with its own flags, and conda's would come on top.
unset CFLAGS CXXFLAGS CPPFLAGS
cmake -S . -B build/release -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$PREFIX" \
  -DCMAKE_INSTALL_PREFIX="$PREFIX" -DSPAR_LIBRARY_ONLY="$library_only" -DSPAR_TESTS=OFF -DSPAR_WERROR=OFF
cmake --build build/release --parallel "$CPU_COUNT" --target "${targets[@]}"
cmake --install build/release --component "$component"
