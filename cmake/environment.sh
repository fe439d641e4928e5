# shellcheck shell=bash
# Conda environments in the user's cache folder, for ./run and .ci/run.
# To build by hand, in Bash:  . cmake/environment.sh && enter_environment

spar_root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
spar_cache=${XDG_CACHE_HOME:-$HOME/.cache}/spar

# locked FILE COMMAND...: runs the command once no other process has the lock.
# On a file system without locks it runs at once.
locked() (
  mkdir -p "$(dirname "$1")" && exec 9>>"$1" || exit
  flock --nonblock --conflict-exit-code 99 9 2>/dev/null || if (($? == 99)); then
    echo "Waiting for another process to release $1" >&2
    flock 9
  fi
  "${@:2}"
)

find_conda() {
  local tool
  for tool in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    type -P "$tool" && return
  done
  echo "error: Spar needs micromamba, mamba or conda, and none is on the PATH;" \
    "install the first with:  \"\$SHELL\" <(curl -L https://micro.mamba.pm/install.sh)" >&2
  return 2
}

# The copy of the file that it leaves in the environment marks it as complete.
create_environment() {
  local file=$1 prefix=$2 conda
  cmp -s "$file" "$prefix/spar.yml" && return
  conda=$(find_conda) || return
  if [[ ${conda##*/} == micromamba ]]; then
    export MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$spar_cache/mamba}
  fi
  echo "Installing the packages of ${file##*/} in $prefix" >&2
  rm -f "$prefix/spar.yml" && rm -rf "$prefix" || return
  if ! CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$conda" env create --quiet --prefix "$prefix" --file "$file" >&2; then
    echo "error: ${conda##*/} could not install the packages of $file" >&2
    return 1
  fi
  cp "$file" "$prefix/spar.yml"
}

# ensure_environment FILE PREFIX: makes PREFIX hold the packages that FILE lists.
ensure_environment() {
  cmp -s "$1" "$2/spar.yml" || locked "$2.lock" create_environment "$1" "$2"
}

default_environment() {
  # Asking the driver takes a second on some machines, so look for its files.
  if [[ -e /dev/nvidiactl || -e /usr/lib/wsl/lib/libcuda.so ]]; then
    echo cuda
  else
    echo cpu
  fi
}

# Puts the compilers and libraries on this shell's paths, installing them first
# if need be.
enter_environment() {
  local kind=${SPAR_ENV:-$(default_environment)} file
  case $kind in
    cpu) file=environment.yml ;;
    cuda)
      file=environment-cuda.yml
      # Lets the packages solve on a login node, which has no driver.
      [[ $(default_environment) == cuda ]] || export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
      ;;
    *)
      echo "error: SPAR_ENV is '$kind'; it must be cpu or cuda" >&2
      return 2
      ;;
  esac
  ensure_environment "$spar_root/$file" "$spar_cache/env-$kind" || return

  export CONDA_PREFIX=$spar_cache/env-$kind CCACHE_DIR=$spar_cache/ccache
  export PATH=$CONDA_PREFIX/bin:$PATH
  export CC=x86_64-conda-linux-gnu-gcc CXX=x86_64-conda-linux-gnu-g++
  # Another active environment would bring its own libraries in through these.
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH CPATH LIBRARY_PATH
}
