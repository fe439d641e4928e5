#!/usr/bin/env python3
"""cube_decisions.py TABLE.tsv MODEL [OPTION...]

The mean equity that a backgammon network loses in a cube decision, as the doubler and as the
taker together. The table has the columns xgid, no_double, double_take and double_pass. The options
go to `spar analyse`, as in --ply 2.
"""

import csv
import json
import math
import os
import statistics
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

SPAR = os.environ.get("SPAR", str(Path(__file__).parent.parent / "run"))
EQUITIES = ("no_double", "double_take", "double_pass")


def loss(judged: Mapping[str, float], found: Mapping[str, float]) -> float:
    no_double, take, drop = (judged[name] for name in EQUITIES)
    doubled = min(take, drop)
    doubles = min(found["double_take"], found["double_pass"]) >= found["no_double"]
    takes = found["double_take"] <= found["double_pass"]
    return (
        max(no_double, doubled)
        - (doubled if doubles else no_double)
        + (take if takes else drop)
        - doubled
    )


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with open(sys.argv[1], encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    answers = subprocess.run(
        [SPAR, "analyse", *sys.argv[2:], "--position", "-", "--json"],
        input="".join(row["xgid"] + "\n" for row in rows),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout.splitlines()
    losses = [
        1000 * loss({name: float(row[name]) for name in EQUITIES}, json.loads(answer)["cube"])
        for row, answer in zip(rows, answers, strict=True)
    ]
    error95 = 1.96 * statistics.stdev(losses) / math.sqrt(len(losses))
    print(
        f"{len(losses)} decisions, {statistics.mean(losses):.2f} ± {error95:.2f} millipoints each"
    )


if __name__ == "__main__":
    main()
