"""NumPy, on what `spar export-data` makes of real runs."""

import json
import os
import re
import unittest

import numpy as np

import draughts
import go
from spar_case import SparCase, json_lines

TINY = "networks=[{blocks: 1 channels: 16 value_hidden: 16}]"


class TrainingData(SparCase):
    def train(self, game, games, *settings):
        options = [w for s in (TINY, "gate.final_seconds=0", *settings) for w in ("--set", s)]
        limits = ("--until-games", games, "--seed", 1, "--threads", 1)
        self.spar("train", game, "--dir", "run", *limits, *options)
        return json.loads(self.spar("status", "run", "--json"))

    def shards(self, out="run-data"):
        """Each shard's arrays, its records, and what `spar replay` makes of those."""
        folder = self.folder / out
        self.manifest = json.loads((folder / "manifest.json").read_text())
        shards = []
        for files in self.manifest["shards"]:
            with np.load(folder / files["arrays"]) as archive:
                arrays = dict(archive)
            self.assertEqual({len(array) for array in arrays.values()}, {files["positions"]})
            np.testing.assert_allclose(arrays["outcomes"].sum(axis=1), 1, atol=1e-4)
            games = json_lines(self.spar("replay", folder / files["records"], "--json"))
            self.assertEqual(len(games), files["games"])
            shards.append((arrays, (folder / files["records"]).read_text(), games))
        return shards

    def export_all(self, status, *options):
        self.spar("export-data", "run", *options)
        shards = self.shards()
        self.assertEqual(
            [self.manifest[field] for field in ("game", "games", "positions")],
            [status[field] for field in ("game", "games", "trainable_positions")],
        )
        return shards

    def check_row(self, arrays, row, position):
        for name, expected in position.inputs().items():
            np.testing.assert_allclose(arrays[name][row], expected, atol=1e-6)
        legal = list(position.legal().values())
        self.assertAlmostEqual(arrays["policy"][row, legal].sum(), 1, places=4)

    def test_go_positions_are_those_of_the_records(self):
        status = self.train("go5", 100, "self_play.komi_spread=3", "self_play.handicap_share=0.3")
        shards = self.export_all(status, "--shard-mib", 1)
        self.assertGreater(len(shards), 1)
        arrays, _, games = shards[0]
        self.assertEqual(arrays["planes"].shape[1:], (14, 5, 5))
        self.assertGreater(len({game["komi"] for game in games}), 3)
        handicaps = 0
        for row in range(0, len(arrays["game"]), 7):
            game = games[arrays["game"][row]]
            name, moves = f"go5,komi={game['komi']}", game["final"].split()
            if moves[0].startswith("black="):
                stones = moves[0].removeprefix("black=").split(",")
                name += f",handicap={len(stones)},placement=free"
                moves = stones + moves[2:]
                handicaps += 1
                if arrays["move"][row] < len(stones) + 3:
                    continue  # The record does not keep the stones' order.
            position = go.Position(name, " ".join(moves[: arrays["move"][row]]))
            self.check_row(arrays, row, position)
            self.assertEqual(arrays["player"][row], position.mover == go.WHITE)
            lead = position.mover * game["score"]
            self.assertAlmostEqual(arrays["final_score"][row] * 20, lead, places=3)
            self.assertEqual(arrays["final_outcomes"][row, 0], (np.sign(lead) + 1) / 2)
            self.assertEqual(arrays["ownership"][row].sum(), lead + position.mover * game["komi"])
        self.assertGreater(handicaps, 0)

    def test_draughts_positions_are_those_of_the_records(self):
        ((arrays, pdn, _),) = self.export_all(self.train("english", 20), "--lambda", 1)
        np.testing.assert_allclose(arrays["outcomes"], arrays["final_outcomes"], atol=1e-6)
        texts = [re.sub(r"\[.*?\]", "", text) for text in pdn.split("[Round ")[1:]]
        games = [re.findall(r"\d+(?:[-x]\d+)+", text.partition("\n")[2]) for text in texts]
        for row in range(0, len(arrays["game"]), 11):
            position = draughts.Position("english")
            for move in games[arrays["game"][row]][: arrays["move"][row]]:
                position.play(move)
            self.check_row(arrays, row, position)

    def test_backgammon_results_are_those_of_the_records(self):
        ((arrays, _, games),) = self.export_all(self.train("backgammon", 20))
        self.assertEqual(arrays["globals"].shape[1], 226)
        self.assertFalse({"planes", "policy", "score"} & set(arrays))
        points = np.array([game["points"] for game in games])[arrays["game"]]
        np.testing.assert_array_equal(
            arrays["final_outcomes"] @ [3, 2, 1, -1, -2, -3],
            np.where(arrays["player"] == 0, points, -points),
        )
        for borne_off, gammons in ((98, [4, 5]), (112 + 98, [0, 1])):
            saved = arrays["globals"][:, borne_off] > 0
            self.assertTrue(saved.any())
            self.assertFalse(arrays["outcomes"][saved][:, gammons].any())

    def test_latest_damage_and_refusals(self):
        self.assertIn("run is not a run folder", self.refusal("export-data", "run"))
        games = self.train("go5", 20)["games"]
        self.spar("export-data", "run", "--latest", 3, "--out", "latest")
        ((_, sgf, _),) = self.shards("latest")
        self.assertEqual(re.findall(r"RO\[(\d+)\]", sgf), [str(games - i) for i in (2, 1, 0)])
        self.assertIn("latest is not empty", self.refusal("export-data", "run", "--out", "latest"))
        self.assertIn("--lambda is 2", self.refusal("export-data", "run", "--lambda", 2))

        (segment,) = (self.folder / "run/games").iterdir()
        damaged = bytearray(segment.read_bytes())
        damaged[len(damaged) // 2] ^= 0xFF
        segment.write_bytes(damaged)
        log = self.run_program(os.environ["SPAR"], "export-data", "run").stderr
        self.assertIn("skipped a damaged record", log)
        self.shards()
        self.assertEqual(self.manifest["games"], games - 1)
        self.assertEqual(segment.read_bytes(), damaged)

        config = self.folder / "run/config.txtpb"
        config.write_text(config.read_text().replace('"go5"', '"english"'))
        self.assertIn("no game is fit", self.refusal("export-data", "run", "--out", "unfit"))
        self.assertEqual(list((self.folder / "unfit").iterdir()), [])


if __name__ == "__main__":
    unittest.main()
