"""A test that runs the real `spar`, which SPAR names, in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = ("go9", "go13", "go19", "english", "losing", "polish", "international", "backgammon")


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


class SparCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, *words, status=0, stdin=""):
        done = subprocess.run(
            [str(word) for word in words],
            cwd=self.folder,
            env=os.environ | {"XDG_CACHE_HOME": str(self.folder)},
            input=stdin,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr)
        return done

    def spar(self, *words, stdin=""):
        return self.run_program(os.environ["SPAR"], *words, stdin=stdin).stdout

    def refusal(self, *words):
        return self.run_program(os.environ["SPAR"], *words, status=2).stderr

    def export(self, model, *options, stdin=""):
        """Writes net.onnx and vectors.jsonl, and returns the vectors."""
        files = ("--format", "onnx", "--out", "net.onnx", "--vectors", "vectors.jsonl")
        self.spar("export", model, *files, *options, stdin=stdin)
        return json_lines((self.folder / "vectors.jsonl").read_text())
