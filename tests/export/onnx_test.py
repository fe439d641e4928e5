"""ONNX's checker and ONNX Runtime, on the exported networks."""

import os
import random
import shutil
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import onnx
from safetensors import safe_open

from backgammon import Position
from network import Network, softmax
from spar_case import ROOT, SHIPPED, SparCase, json_lines


class Onnx(SparCase):
    def check(self, network, vectors, label):
        inputs = [{k: np.array(v, np.float32) for k, v in x["inputs"].items()} for x in vectors]
        batches = [network.evaluate(b) for b in (inputs[:1], inputs[1:8], inputs[8:])]
        self.assertEqual(list(batches[0]), list(vectors[0]["outputs"]))
        largest = 0.0
        for name in batches[0]:
            theirs = np.concatenate([batch[name] for batch in batches])
            ours = np.array([vector["outputs"][name] for vector in vectors])
            self.assertEqual(theirs.shape, ours.shape)
            np.testing.assert_allclose(theirs, ours, rtol=1e-5, atol=1e-4, err_msg=name)
            largest = max(largest, np.abs(theirs - ours).max())
        print(f"{label}: the largest difference in {len(vectors)} positions is {largest:.1e}")

    def test_the_runtime_gives_our_outputs_for_a_residual_network_of_draughts(self):
        self.spar("bench", "polish", "--network", "1x16", "--save", "r.st", "--seconds", 0.001)
        vectors = self.export("r.st", "--count", 20)
        self.check(Network(self.folder / "net.onnx"), vectors, "residual polish")

    def test_the_runtime_gives_our_outputs_for_each_game(self):
        for game in SHIPPED:
            with self.subTest(game):
                vectors = self.export(game, "--count", 1000)
                self.assertEqual(len(vectors), 1000)
                model = onnx.load(self.folder / "net.onnx")
                onnx.checker.check_model(model, full_check=True)
                self.assertNotIn("BatchNormalization", {n.op_type for n in model.graph.node})
                self.check(Network(self.folder / "net.onnx"), vectors, game)

                with safe_open(ROOT / f"models/{game}.safetensors", "numpy") as source:
                    keys = ("game", "feature_version", "origin")
                    expected = {key: source.metadata()[key] for key in keys}
                self.assertEqual({p.key: p.value for p in model.metadata_props}, expected)

    def test_the_runtime_gives_our_outputs_for_plug_ins(self):
        plugins = Path(os.environ["SPAR"]).parents[1] / "plugins"
        self.enterContext(mock.patch.dict(os.environ, SPAR_GAME_PATH=str(plugins)))
        for game in ("connect4", "pawns", "pig"):
            with self.subTest(game):
                self.spar("train", game, "--until-steps", 30, "--set", "gate.rule=OFF")
                vectors = self.export(f"runs/{game}", "--count", 100)
                self.check(Network(self.folder / "net.onnx"), vectors, game)

    def test_the_graph_rules_out_the_outcomes_that_spar_does(self):
        dice = random.Random(1)

        def side(rear):
            men = [0] * 26
            front = dice.choice([1, 2, 6, rear])
            men[rear] += 1
            for _ in range(dice.choice([14, 14, dice.randrange(15), dice.randrange(4)])):
                men[dice.randint(1, min(front, rear))] += 1
            return (15 - sum(men), *men[1:])

        ids: list[str] = []
        while len(ids) < 3000:
            own, enemy = (side(dice.randint(1, dice.choice([6, 25]))) for _ in range(2))
            if not any(own[point] and enemy[25 - point] for point in range(1, 25)):
                ids.append(Position(own, enemy).id())
        for game in ("backgammon", "backgammon,rules=book"):
            options = ("--game", game, "--position", "-")
            vectors = self.export("backgammon", *options, stdin="\n".join(ids))
            inputs = [{"globals": np.array(x["inputs"]["globals"], np.float32)} for x in vectors]
            logits = Network(self.folder / "net.onnx").evaluate(inputs)["outcome_logits"]
            ruled_out = np.array([x["outputs"]["outcome_logits"] for x in vectors]) == -10_000
            np.testing.assert_array_equal(logits == -10_000, ruled_out)
            self.assertFalse(softmax(logits)[ruled_out].any())
            self.assertTrue(ruled_out.any(axis=0).all())

    def test_one_go_file_plays_every_size_as_spar_does(self):
        self.spar("export", "go9", "--format", "onnx", "--out", "go9.onnx")
        network = Network(self.folder / "go9.onnx")
        for game in ("go2", "go6,komi=-3", "go12", "go19,komi=6.5"):
            with self.subTest(game):
                self.check(network, self.export("go9", "--game", game, "--count", 20), game)

    def test_safetensors_opens_a_model_file(self):
        with safe_open(ROOT / "models/go9.safetensors", "numpy") as model:
            metadata = model.metadata()
            tensors = {name: model.get_tensor(name) for name in list(model.keys())}
        self.assertEqual((metadata["format"], metadata["game"]), ("spar-model", "go9"))
        self.assertEqual(tensors["stem.conv"].shape, (3, 3, 14, int(metadata["channels"])))
        self.assertTrue(all(np.isfinite(tensor).all() for tensor in tensors.values()))

    def test_a_dash_and_a_link_lead_to_standard_output(self):
        (self.folder / "link").symlink_to("/proc/self/fd/1")
        for file in ("-", "link"):
            vectors = json_lines(self.spar("export", "english", "--vectors", file, "--count", 3))
            self.assertEqual([vector["game"] for vector in vectors], ["english"] * 3)

    def test_refusals_name_the_cause_and_write_nothing(self):
        model = self.folder / "mine.safetensors"
        shutil.copy(ROOT / "models/go9.safetensors", model)
        for words, cause in (
            ("go9", "give --format and --out, or --vectors"),
            ("backgammon --format katago --out a.bin", "this one is for backgammon"),
            ("go9 --game english --vectors a", "go9 plays go9, not english"),
            ("go9 --format onnx --out a --vectors ./a", "both name a"),
            ("go9 --format onnx --out a --vectors b --position Z1", "Z1"),
            ("english --vectors a --position W:W:B1", "the game is over"),
            ("go9 --vectors a --position -", "standard input holds no position"),
            ("go9 --format onnx --out mine.safetensors", "is a name for a model"),
            ("mine.safetensors --format onnx --out mine.safetensors", "would overwrite the input"),
        ):
            self.assertIn(cause, self.refusal("export", *words.split()))
        self.assertEqual([p for p in self.folder.iterdir() if p.is_file()], [model])
        self.assertEqual(model.read_bytes(), (ROOT / "models/go9.safetensors").read_bytes())


if __name__ == "__main__":
    unittest.main()
