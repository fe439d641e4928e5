"""Has an exported network play one game against itself, without search."""

import argparse
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import backgammon
import draughts
import go
from network import Network, softmax


def play_by_policy(network: Network, position: go.Position | draughts.Position) -> Iterator[str]:
    while legal := position.legal():
        outputs = network.evaluate([position.inputs()])
        priors = softmax(outputs["policy_logits"][0, list(legal.values())])
        chances = softmax(outputs["outcome_logits"][0])
        move = list(legal)[priors.argmax()]
        yield f"{move}\tprior {priors.max():.3f}\tvalue {chances[0] - chances[-1]:+.3f}"
        position.play(move)


def equities(network: Network, afters: list[backgammon.Position]) -> list[float]:
    """What each position is worth to the side that has just played."""
    logits = network.evaluate([after.inputs() for after in afters])["outcome_logits"]
    for_roller = softmax(logits) @ backgammon.OUTCOME_POINTS
    return [after.points_lost() or -float(e) for after, e in zip(afters, for_roller, strict=True)]


def play_backgammon(network: Network, dice: random.Random) -> Iterator[str]:
    position = backgammon.Position(book="rules=book" in network.game)
    a, b = dice.sample(range(1, 7), 2)
    while not position.points_lost():
        afters = position.plays(a, b)
        values = equities(network, afters)
        best = afters[np.argmax(values)]
        yield f"{position.id()}:{a}{b}\tto {best.id()}\tvalue {max(values):+.3f}"
        position = best
        a, b = dice.choice(backgammon.THROWS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", type=Path, help="an .onnx file")
    parser.add_argument("--game", help="for Go, another board or komi, such as go13,komi=0.5")
    parser.add_argument("--position", default="", help="for Go and draughts, where to start")
    parser.add_argument("--seed", type=int, help="for the dice")
    arguments = parser.parse_args()
    network = Network(arguments.network)
    game = arguments.game or network.game
    network.check_plays(game)
    if game.startswith("backgammon"):
        lines = play_backgammon(network, random.Random(arguments.seed))
    elif game.startswith(draughts.GAMES):
        lines = play_by_policy(network, draughts.Position(game, arguments.position))
    else:
        lines = play_by_policy(network, go.Position(game, arguments.position))
    for line in lines:
        print(line)


if __name__ == "__main__":
    try:
        main()
    except ValueError as error:
        sys.exit(f"error: {error}")
