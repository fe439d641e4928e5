"""A network that `spar export --format onnx` wrote, in ONNX Runtime."""

import string
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

FEATURE_VERSION = "1"

type Array = NDArray[np.float32]
type Inputs = dict[str, Array]  # Of one position, by name.


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True), np.float32)


def kind(game: str) -> tuple[str, bool, bool]:
    """Games of one kind have the same inputs, and rule out the same outcomes."""
    family = game.partition(",")[0].rstrip(string.digits)
    return family, "scoring=territory" in game, "rules=book" in game


class Network:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The networks are too small to gain from more.
        try:
            self.session = onnxruntime.InferenceSession(path, options)
        except Exception as error:  # ONNX Runtime's errors have no narrower base.
            raise ValueError(f"{path} is not a readable ONNX file: {error}") from error
        metadata = self.session.get_modelmeta().custom_metadata_map
        if metadata.get("feature_version") != FEATURE_VERSION:
            raise ValueError(f"{path} is not a Spar network of feature version {FEATURE_VERSION}")
        self.game: str = metadata["game"]

    def check_plays(self, game: str) -> None:
        if kind(game) != kind(self.game):
            raise ValueError(f"the network is for {self.game}; export one with --game {game}")

    def evaluate(self, batch: Sequence[Inputs]) -> dict[str, Array]:
        """The outputs by name, each with a row for every position."""
        feed = {name: np.stack([inputs[name] for inputs in batch]) for name in batch[0]}
        names = [output.name for output in self.session.get_outputs()]
        return dict(zip(names, self.session.run(names, feed), strict=True))
