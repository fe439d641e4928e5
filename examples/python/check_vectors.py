"""Checks this folder's engine against the file of `spar export --vectors`."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import backgammon
import draughts
import go
from network import Array, Network

INPUT_TOLERANCE = 1e-6
OUTPUT_TOLERANCE = 1e-4


def differing(ours: dict[str, Array], theirs: dict[str, Any], tolerance: float) -> Iterator[str]:
    relative = tolerance / 10
    for name, expected in theirs.items():
        if ours[name].shape != np.shape(expected):
            yield f"{name} has the shape {ours[name].shape}, not {np.shape(expected)}"
        elif len(wrong := np.argwhere(~np.isclose(ours[name], expected, relative, tolerance))):
            yield f"{name} differs at {wrong[:5].tolist()}"


def faults(network: Network, vector: dict[str, Any]) -> Iterator[str]:
    game = vector["game"]
    network.check_plays(game)
    if game.startswith("backgammon"):
        board = vector["position"].partition(":")[0]
        inputs = backgammon.Position.from_id(board, "rules=book" in game).inputs()
    else:
        rules = draughts if game.startswith(draughts.GAMES) else go
        position = rules.Position(game, vector["start"])
        for move in vector["moves"]:
            position.play(move)
        if (legal := position.legal()) != vector["legal"]:
            yield f"legal differs in {sorted(legal.items() ^ vector['legal'].items())}"
        inputs = position.inputs()
    yield from differing(inputs, vector["inputs"], INPUT_TOLERANCE)
    outputs = {name: rows[0] for name, rows in network.evaluate([inputs]).items()}
    yield from differing(outputs, vector["outputs"], OUTPUT_TOLERANCE)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", type=Path, help="an .onnx file")
    parser.add_argument("vectors", type=Path)
    arguments = parser.parse_args()
    network = Network(arguments.network)
    text = arguments.vectors.read_text(encoding="utf-8-sig")
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    agreed = 0
    for number, line in lines:
        try:
            found = list(faults(network, json.loads(line)))
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{arguments.vectors}:{number}: cannot check it: {error}") from error
        if found:
            print(f"{arguments.vectors}:{number}: {'; '.join(found)}")
        else:
            agreed += 1
    print(f"{agreed} of {len(lines)} positions agree")
    return 0 if 0 < agreed == len(lines) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
