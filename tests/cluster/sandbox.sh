# shellcheck shell=bash
# Sourced by a test whose argument is the spar binary. It starts the test again in
# namespaces of its own, where loopback is the only network, every port is free,
# and no process outlives it. SPAR_CLUSTER_TOOLS names the bin/ folder of
# .ci/environment-cluster.yml.
set -euo pipefail
export PATH=${SPAR_CLUSTER_TOOLS:+$SPAR_CLUSTER_TOOLS:}$PATH:/usr/sbin:/sbin

skip() {
  echo "skipped: $*"
  exit 77
}

need() {
  local program
  for program; do type -P "$program" >/dev/null || skip "$program is not installed"; done
}

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

step() { echo "== $* (at $SECONDS s)"; }

# expect WHAT ACTUAL EXPECTED
expect() { [[ $2 == "$3" ]] || fail "$1 is"$'\n'"$2"$'\n'"and should be"$'\n'"$3"; }

# expect_in TEXT PART
expect_in() { [[ $1 == *"$2"* ]] || fail "expected '$2' in: $1"; }

# eventually COMMAND...: waits for a success, for long enough that only a hang fails.
eventually() {
  local deadline=$((SECONDS + ${SPAR_PATIENCE:-180}))
  until "$@" >last-attempt.log 2>&1; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.5
  done
}

# Whether `spar status TARGET` satisfies a jq condition.
status_is() { "$spar" status "$1" --json | jq --exit-status "$2"; }

# Calls to other hosts, which find no route, and to a name server on loopback.
stray_calls() {
  nstat --ignore --noupdate IpOutNoRoutes Ip6OutNoRoutes UdpNoPorts Udp6NoPorts | awk '!/^#/ { print $1, $2 }'
}

leave() {
  local status=$?
  if ((status == 0)) && [[ $(stray_calls) ]]; then
    echo "FAILED: a program tried to reach another host: $(stray_calls)" >&2
    status=1
  fi
  if ((status != 0 && status != 77)); then tail -n 15 -- *.log >&2 || true; fi
  local pid
  for pid in $(jobs -p); do { kill -KILL "$pid" && wait "$pid"; } || true; done 2>/dev/null
  cd / && rm -rf "$scratch"
  exit "$status"
}

if [[ $$ != 1 || ! ${SPAR_REAL_UID:-} ]]; then
  need unshare ip nstat jq
  isolate=(unshare --net --uts --mount-proc --pid --kill-child)
  if ((EUID != 0)); then isolate+=(--map-root-user); fi
  "${isolate[@]}" true || skip "this user cannot make namespaces"
  SPAR_REAL_UID=$EUID exec "${isolate[@]}" "$0" "$@"
fi

ip link set lo up
# With no address but 127.0.0.1, getaddrinfo takes IPv4 to be absent.
ip address add 127.0.0.2/8 dev lo
hostname localhost
spar=$(realpath "${1:?name the spar binary}")
# shellcheck disable=SC2034  # For the tests.
checkout=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
cd "$scratch"
trap leave EXIT
trap 'exit 1' INT TERM
export HOME=$scratch XDG_CACHE_HOME=$scratch/cache no_proxy='*'
unset "${!SLURM_@}" "${!SBATCH_@}" SPAR_CREDENTIALS SPAR_IMAGE KUBECONFIG CUDA_VISIBLE_DEVICES
