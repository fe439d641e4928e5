"""Stock KataGo, with the shipped go9 network and the config of docs/using-networks.md."""

import gzip
import json
import os
import re
import shlex
import sys
import unittest

import numpy as np

from network import softmax
from spar_case import ROOT, SparCase

KATAGO = os.environ.get("SPAR_KATAGO", "")
COMMAND = (KATAGO, "gtp", "-model", "spar.bin.gz", "-config", "spar.cfg")
COUNT = int(os.environ.get("SPAR_KATAGO_POSITIONS", "300"))


def parse_raw_outputs(reply):
    outputs = re.findall(r"([a-z]\w+)((?:\s+(?:-?[\d.]+|NAN))+)", reply)
    return {name: np.array(numbers.split(), float) for name, numbers in outputs}


class KataGo(SparCase):
    def setUp(self):
        super().setUp()
        page = (ROOT / "docs/using-networks.md").read_text()
        (config,) = re.findall(r"```ini\n(.*?)```", page, re.S)
        (self.folder / "spar.cfg").write_text(config)
        self.spar("export", "go9", "--format", "katago", "--out", "spar.bin.gz")

    def test_its_raw_outputs_are_ours(self):
        self.check_raw_outputs(9, self.export("go9", "--count", COUNT))

    def test_a_file_for_another_size_is_named_for_it_and_plays_it_as_we_do(self):
        for size in (7, 13):
            game = ("--game", f"go{size}")
            self.spar("export", "go9", *game, "--format", "katago", "--out", "spar.bin.gz")
            with gzip.open(self.folder / "spar.bin.gz") as file:
                self.assertRegex(file.readline().decode(), rf"^spar-b\d+c\d+-{size}x{size}$")
            self.check_raw_outputs(size, self.export("go9", *game, "--count", 30))

    def check_raw_outputs(self, size, vectors):
        script = [f"boardsize {size}", "komi 7"]
        for vector in vectors:
            script.append("clear_board")
            script += [f"play {'BW'[i % 2]} {move}" for i, move in enumerate(vector["moves"])]
            script.append("kata-raw-nn 0")
        output = self.run_program(*COMMAND, stdin="\n".join([*script, "quit\n"])).stdout
        replies = [parse_raw_outputs(r) for r in output.split("=") if "whiteWin" in r]

        largest: dict[str, float] = {}
        for vector, theirs in zip(vectors, replies, strict=True):
            ours = {name: np.array(values) for name, values in vector["outputs"].items()}
            white = 1 if len(vector["moves"]) % 2 else -1
            legal = list(vector["legal"].values())
            policy = np.full(size * size + 1, np.nan)
            policy[legal] = softmax(ours["policy_logits"][legal])
            for name, expected in {
                "policy": policy[:-1],
                "policyPass": policy[-1],
                "whiteWin": softmax(ours["outcome_logits"])[::white][0],
                "whiteLead": white * 20 * ours["score"],
                "whiteOwnership": white * np.tanh(ours["ownership_logits"]).ravel(),
            }.items():
                place = f"{name} after {vector['position']}"
                np.testing.assert_allclose(theirs[name], expected, 0, 1e-3, err_msg=place)
                difference = np.nan_to_num(np.abs(theirs[name] - expected)).max()
                largest[name] = max(largest.get(name, 0), round(float(difference), 6))
        print(f"the largest differences in {len(vectors)} positions: {largest}")

    def test_it_plays_a_match_against_spar_with_no_forfeit(self):
        katago = "gtp:" + shlex.join([*COMMAND, "-override-config", "maxVisits=4"])
        options = ("--games", 2, "--seed", 1, "--threads", 1, "--json")
        match = json.loads(self.spar("match", "go9", "go9,visits=4", katago, *options))
        self.assertEqual((match["games"], match["forfeits"]), (2, 0))


if __name__ == "__main__":
    if not KATAGO:
        print("SPAR_KATAGO does not name KataGo")
        sys.exit(77)
    unittest.main()
