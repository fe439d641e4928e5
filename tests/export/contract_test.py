"""The Python example, which follows docs/contract.md and shares no code with Spar."""

import json
import os
import sys
import unittest

import numpy as np

import backgammon
import check_vectors
import draughts
import play
from network import Network
from spar_case import ROOT, SparCase, json_lines

EXAMPLE = ROOT / "examples/python"
COUNT = int(os.environ.get("SPAR_CONTRACT_POSITIONS", "100"))


class Contract(SparCase):
    def check(self, game, *options, stdin=""):
        vectors = self.export(game.partition(",")[0], "--game", game, *options, stdin=stdin)
        network = Network(self.folder / "net.onnx")
        for vector in vectors:
            faults = list(check_vectors.faults(network, vector))
            self.assertEqual(faults, [], (game, vector["start"], vector["moves"]))
        return vectors

    def check_random(self, *games):
        """Also that the positions set every input, in one game or another."""
        used: dict[tuple[str, int], bool] = {}
        for game in games:
            for vector in self.check(game, "--count", COUNT):
                for name, values in vector["inputs"].items():
                    for index, value in enumerate(values):
                        used[name, index] = used.get((name, index), False) or bool(np.any(value))
        return [key for key, is_used in used.items() if not is_used]

    def test_go(self):
        unused = self.check_random(
            "go9",
            "go3,ko=situational,suicide=yes,komi=40",
            "go5,scoring=territory,handicap=3,placement=free",
            "go6,ko=simple,komi=0.25",
            "go11,scoring=territory,handicap=2",
        )
        self.assertEqual(unused, [])

    def test_draughts(self):
        unused = self.check_random(
            "english",
            "losing",
            "polish",
            "international",
            "polish,fen=W:WK29,K30,K31,25:BK1,K2,5",
            "international,fen=W:WK47,K48,36:BK5",
        )
        self.assertEqual(unused, [])

    def test_captures_that_arrive_alike_take_the_next_indexes(self):
        fens = (
            "W:WK4:B13,20,32,37",
            "B:W11,21,26,27,29,33,35,41:BK36,K46",
            "W:WK35,K29:B10,11,14,21,22,24,33",
        )
        vectors = self.check("international", "--position", "-", stdin="\n".join(fens))
        self.assertEqual(set(vectors[0]["legal"]), {"4x27x38x15", "4x31x42x15"})
        for vector in vectors[1:]:
            board = draughts.Position("international", vector["start"]).board
            self.assertLess(len(set(map(board.natural_index, board.moves()))), len(vector["legal"]))

    def test_backgammon(self):
        unused = self.check_random("backgammon", "backgammon,rules=book")
        self.assertEqual([index for _, index in unused if index % 112 >= 96 or index > 223], [])

    def test_the_checker_finds_a_wrong_input(self):
        vectors = self.export("english", "--count", 3)
        vectors[1]["inputs"]["planes"][16][0][2] = 0
        (self.folder / "wrong.jsonl").write_text("\n".join(map(json.dumps, vectors)))
        checker = (sys.executable, "-B", EXAMPLE / "check_vectors.py", "net.onnx")
        self.assertEqual(
            self.run_program(*checker, "wrong.jsonl", status=1).stdout,
            "wrong.jsonl:2: planes differs at [[16, 0, 2]]\n2 of 3 positions agree\n",
        )

    def test_the_example_names_the_cause_of_bad_input(self):
        self.spar("export", "english", "--format", "onnx", "--out", "e.onnx", "--vectors", "e.txt")
        (vector,) = self.export("go9", "--count", 1)
        (self.folder / "cut.txt").write_text(f"{json.dumps(vector)}\r\n\r\n{{")
        for words, cause in (
            ("play.py e.txt", "e.txt is not a readable ONNX file"),
            ("play.py net.onnx --game english", "the network is for go9"),
            ("play.py net.onnx --position K1", "K1 is not a point of the board"),
            ("play.py e.onnx --position W:W33:B1", "the squares are numbered from 1 to 32"),
            ("play.py e.onnx --position W:W21-32:B1-12", "is not a FEN that lists each piece"),
            ("check_vectors.py net.onnx e.txt", "e.txt:1: cannot check it: the network is for go9"),
            ("check_vectors.py net.onnx cut.txt", "cut.txt:3: cannot check it"),
        ):
            script, *options = words.split()
            done = self.run_program(sys.executable, "-B", EXAMPLE / script, *options, status=1)
            self.assertRegex(done.stderr, f"^error: .*{cause}")

    def played(self, game, *options):
        self.spar("export", game, "--format", "onnx", "--out", "net.onnx")
        done = self.run_program(sys.executable, "-B", EXAMPLE / "play.py", "net.onnx", *options)
        return [line.split("\t")[0] for line in done.stdout.splitlines()]

    def test_the_example_plays_go_to_the_end(self):
        moves = self.played("go9")
        self.assertGreater(len(moves), 20)
        self.assertEqual(self.spar("perft", "go9", 1, "--position", " ".join(moves)), "0\n")

    def test_the_example_plays_draughts(self):
        moves = self.played("english")
        (self.folder / "game.pdn").write_text(f'[GameType "21"]\n1. {" ".join(moves)} *\n')
        self.assertGreater(len(moves), 20)
        self.assertEqual(json.loads(self.spar("replay", "game.pdn", "--json"))["moves"], len(moves))

    def test_the_example_finds_and_values_backgammon_plays_as_spar_does(self):
        turns = self.played("backgammon", "--seed", 1)
        options = ("--position", "-", "--ply", 0, "--json")
        answers = json_lines(self.spar("analyse", "backgammon", *options, stdin="\n".join(turns)))
        self.assertGreater(len(turns), 20)
        network = Network(self.folder / "net.onnx")
        for turn, answer in zip(turns, answers, strict=True):
            board, dice = turn.split(":")
            afters = backgammon.Position.from_id(board).plays(*map(int, dice))
            values = {move["after"]: move["value"] for move in answer["moves"]}
            self.assertEqual(set(values), {after.id() for after in afters}, turn)
            expected = [values[after.id()] for after in afters]
            np.testing.assert_allclose(play.equities(network, afters), expected, atol=1e-3)


if __name__ == "__main__":
    unittest.main()
