#!/bin/bash
# layers_test.sh CMAKE CHECKER
#
# Runs the checker of includes on a scratch tree: clean, and then with one bad include at a time.
set -eu
cmake=$1 checker=$2
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cd "$tree"

# include FILE HEADER
include() {
  mkdir -p "$(dirname "$1")"
  echo "#include \"$2\"" >>"$1"
}

# refused FILE HEADER CAUSE
refused() {
  include "$1" "$2"
  # CMake wraps its messages.
  if said=$("$cmake" -P "$checker" 2>&1) || [[ $(tr -s '\n ' ' ' <<<"$said") != *"$1 includes $2, $3"* ]]; then
    echo "$1 includes $2, and was not refused with '$3': $said"
    exit 1
  fi
  rm "$1"
}

include search/tree.cc games/game.h
include cli/replay.cc games/formats/sgf.h
include games/registry.cc games/go/go.h
include games/registry.cc games/chess/chess.h
include games/chess/records/pgn.cc games/chess/chess.h
include engine/gtp/server.cc games/go/scoring/count.h
include engine/gtp/server.cc engine/gtp/server.h
include engine/hub/server.cc games/draughts/board.h
include engine/gnubg/server.cc games/backgammon/board.h
include engine/registry.cc engine/hub/module.h
include export/katago/katago.cc games/go/go.h
include export/onnx/backgammon.cc games/backgammon/features.h
"$cmake" -P "$checker"

refused games/bad.cc search/tree.h "but games/ uses only"
refused cli/bad.cc games/go/go.h "which is only for games/go/"
refused cli/bad.cc games/chess/chess.h "which is only for games/chess/"
refused games/formats/bad.h games/go/go.h "which is only for"
refused games/gomoku/bad.cc games/go/go.h "which is only for"
refused engine/hub/bad.cc games/go/go.h "which is only for"
refused export/onnx/bad.cc games/backgammon/features.h "which is only for"
refused engine/players/bad.cc engine/gtp/server.h "which is only for engine/gtp/"
