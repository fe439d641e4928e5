#!/usr/bin/env python3
"""Times the resume of a short run, and of the same run made to look a week old."""

import argparse
import os
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

SEGMENTS = 10_000
CANDIDATES = 40_000  # One every 15 seconds, which is the most that the defaults allow.

# Each candidate has a full match, every other is promoted, and every eighth has a bout.
HISTORY = f"""
CREATE TEMP TABLE n AS
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {CANDIDATES})
  SELECT i FROM n;
INSERT INTO models SELECT i, 15 * i, 1, 1, 0 FROM n;
INSERT INTO matches SELECT i, i, (i - 1) / 2 * 2, i, iif(i % 2, 'rejected', 'promoted') FROM n;
INSERT INTO pairs SELECT i, pair, 1, -(pair % 2), 50
  FROM n, (SELECT i - 1 AS pair FROM n LIMIT 64);
INSERT INTO tallies SELECT i, i, 0, 0, 32, 32, 0, 0, 0, 0 FROM n;
INSERT INTO bouts SELECT 15 * i, i, (i - 1) / 4096 * 4096, NULL, 16, 32, 8, 16, 0, 1, NULL
  FROM n WHERE i % 8 = 0;
INSERT INTO metrics (seconds, games) SELECT 15 * i, 1 FROM n;
"""


def age(run: Path) -> None:
    """Gives the run older segments, which are links to its one, and a long history."""
    segments = [run / f"games/{number:08d}.games" for number in range(1, SEGMENTS + 1)]
    for segment in segments[1:]:
        os.link(segments[0], segment)
    for number in range(1, CANDIDATES + 1):
        os.link(run / "models/000000.safetensors", run / f"models/{number:06d}.safetensors")
    with closing(sqlite3.connect(run / "run.db")) as database:
        database.executescript(HISTORY)
    (run / "checkpoint/ledger").unlink()  # The next learner makes it from run.db.


def resume_seconds(spar: str, run: Path) -> float:
    """From the start of a learner until it listens."""
    began = time.monotonic()
    command = [spar, "learner", "go5", "--dir", str(run), "--threads", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as learner:
        assert learner.stderr is not None
        assert any("listening" in line for line in learner.stderr)
        learner.kill()
    return time.monotonic() - began


def status_seconds(spar: str, run: Path) -> float:
    began = time.monotonic()
    subprocess.run([spar, "status", str(run)], check=True, capture_output=True)
    return time.monotonic() - began


def report(name: str, spar: str, run: Path) -> None:
    resume = min(resume_seconds(spar, run) for _ in range(3))
    print(f"{name}: resume {resume:.2f} s, status {status_seconds(spar, run):.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spar", default="build/release/bin/spar", help="the binary")
    spar = parser.parse_args().spar
    with tempfile.TemporaryDirectory() as scratch:
        run = Path(scratch) / "run"
        train = [spar, "train", "go5", "--dir", str(run), "--until-games", "1000"]
        for setting in (
            "gate={min_seconds: 1e6 final_seconds: 0}",
            "rating.max_pairs=0",
            "window.slope=0",
        ):
            train += ["--set", setting]
        subprocess.run(train, check=True, capture_output=True)
        # The history takes the place of the final candidate.
        (run / "models/000001.safetensors").unlink()
        (run / "checkpoint/ledger").unlink()
        with closing(sqlite3.connect(run / "run.db")) as database:
            database.executescript(
                "DELETE FROM models WHERE number > 0; DELETE FROM matches; DELETE FROM tallies"
            )
        report("short", spar, run)
        age(run)
        report("a week old", spar, run)


if __name__ == "__main__":
    main()
