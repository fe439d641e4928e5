# shellcheck shell=bash
# The outside programs that the checks use. To run the tests with all of them, in Bash:
#   . .ci/tools.sh && install_debian_packages && install_tools && ./run test

# shellcheck source=cmake/environment.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cmake/environment.sh"

export PATH=$spar_cache/env-lint/bin:$PATH:/usr/games:/usr/sbin
export SPAR_CLUSTER_TOOLS=$spar_cache/env-cluster/bin
export SPAR_GRPCURL=$spar_cache/env-grpcurl/bin/grpcurl
export SPAR_KATAGO=$spar_cache/env-katago/bin/katago
export SPAR_OTHER_TORCH=$spar_cache/env-libtorch
export SPAR_PYTHON=$spar_cache/env-python/bin/python

install_debian_packages() {
  local package missing=()
  for package in chromium fonts-dejavu-core g++ gnubg gnugo iproute2 munge slurm-wlm; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    echo "error: the tests need some of Debian's packages; install them with: sudo apt-get install ${missing[*]}" >&2
    return 1
  fi
  apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Each has an environment of its own, so that none constrains the build's packages.
install_tools() {
  local name
  for name in lint python node katago grpcurl cluster libtorch; do
    ensure_environment "$spar_root/.ci/environment-$name.yml" "$spar_cache/env-$name" || return
  done
  # The bundle's test has no network.
  ensure_environment "$spar_root/deploy/environment-bundle.yml" "$spar_cache/env-bundle"
}
