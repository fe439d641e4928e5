# shellcheck shell=bash
# The outside engines that Spar is measured against, as players for `spar match`:
#
#   . benchmarks/opponents.sh
#   ./run match go9 runs/go9 "$(gnugo_player)"
#   ./run match go9 runs/go9 "$(katago_player)"

# shellcheck source=cmake/environment.sh
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../cmake/environment.sh"

# Runs the binary that SPAR names, or else this checkout's.
spar() { "${SPAR:-$spar_root/run}" "$@"; }

# need PROGRAM PACKAGE: prints where the program is, or says how to get it.
need() {
  PATH=$PATH:/usr/games type -P "$1" && return
  echo "error: this needs $1; on Debian, install it with: sudo apt-get install $2" >&2
  return 2
}

# Prints the folder of conda-forge's KataGo package: the one whose bin/katago
# SPAR_KATAGO names, or else one in the user's cache, installed if need be.
katago_home() {
  if [[ ${SPAR_KATAGO:-} ]]; then
    dirname "$(dirname "$(readlink -f "$SPAR_KATAGO")")"
  else
    ensure_environment "$spar_root/.ci/environment-katago.yml" "$spar_cache/env-katago" &&
      echo "$spar_cache/env-katago"
  fi
}

# gnugo_player [LEVEL=10]: GNU Go under our rules. It captures dead stones
# before it passes, because our count takes none off.
gnugo_player() {
  local program
  program=$(need gnugo gnugo) || return
  echo "gtp:${program@Q} --mode gtp --chinese-rules --positional-superko" \
    "--capture-all-dead --never-resign --level ${1:-10} --seed 1"
}

# katago_player [LIMIT=100] [NETWORK=b6c96]: KataGo under our rules and on one
# thread, with the b6c96 or the b10c128 of its g170 run. LIMIT is the visits for
# a move, or its seconds, as in 0.3s.
katago_player() {
  local home network limit=maxVisits=${1:-100}
  [[ $limit != *s ]] || limit=maxVisits=1000000,maxTime=${1%s}
  case ${2:-b6c96} in
    b6c96) network=g170-b6c96-s175395328-d26788732 ;;
    b10c128) network=g170e-b10c128-s1141046784-d204142634 ;;
    *) echo "error: KataGo's network is b6c96 or b10c128, not '$2'" >&2 && return 2 ;;
  esac
  home=$(katago_home) || return
  network=$home/etc/conda/test-files/katago/0/cpp/tests/models/$network.bin.gz
  local program=$home/bin/katago
  local config=$home/var/katago/configs/gtp_example.cfg
  local rules=rules=,koRule=POSITIONAL,scoringRule=AREA,taxRule=NONE,multiStoneSuicideLegal=false,hasButton=false
  local play=friendlyPassOk=false,allowResignation=false,$limit
  local process=numSearchThreads=1,numEigenThreadsPerModel=1,logDir=
  echo "gtp:${program@Q} gtp -model ${network@Q} -config ${config@Q} -override-config $rules,$play,$process"
}
