"""Spar's processes, and the checks of what they leave behind."""

import json
import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from game_ids import stored_games

# Long enough for a busy machine: only a hang should reach it.
PATIENCE_SECONDS = 300
ACKNOWLEDGEMENT = re.compile(r"actor ([0-9a-f]{16}): acknowledged up to game (\d+)\n")


class Role:
    """One command, which may be started many times. All its output goes to one log."""

    def __init__(self, name: str, command: Sequence[str], folder: Path) -> None:
        self.name = name
        self._command = ["setpriv", "--pdeathsig", "KILL", *command, "--threads", "1"]
        self._log = folder / f"{name}.log"
        self._environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
        self.start()

    def start(self, *more_arguments: str) -> None:
        with self._log.open("a") as log:
            self._born_at = log.tell()
            self._process = subprocess.Popen(
                [*self._command, *more_arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self._environment,
            )

    def log(self) -> str:
        return self._log.read_text()

    def log_of_this_life(self) -> str:
        return self._log.read_bytes()[self._born_at :].decode()

    def check_running(self) -> None:
        assert self._process.poll() is None, f"{self.name} ended by itself:\n{self.log()[-2000:]}"

    def kill(self) -> None:
        self.check_running()
        self._process.kill()
        self._process.wait()

    def expect_exit(self, status: int) -> None:
        actual = self._process.wait(PATIENCE_SECONDS)
        assert actual == status, f"{self.name} ended with {actual}:\n{self.log()[-2000:]}"

    def stop(self) -> None:
        self.check_running()
        self._process.terminate()
        self.expect_exit(0)


def wait_until(what: str, condition: Callable[[], bool], running: Sequence[Role]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        for role in running:
            role.check_running()
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.1)


def acknowledged(actors: Sequence[Role]) -> dict[int, int]:
    """For each process that they have been, the last game that it knew to be stored."""
    lines = (line for actor in actors for line in ACKNOWLEDGEMENT.findall(actor.log()))
    return {int(actor, 16): int(last) for actor, last in lines}


def await_acknowledgement(actors: Sequence[Role], running: Sequence[Role]) -> None:
    before = acknowledged(actors)
    wait_until("more games are acknowledged", lambda: acknowledged(actors) != before, running)


def ask(*command: str) -> dict[str, Any]:
    """The answer of a subcommand, which must succeed."""
    done = subprocess.run([*command, "--json"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    answer: dict[str, Any] = json.loads(done.stdout)
    return answer


def check_games(spar: str, run: Path, actors: Sequence[Role]) -> str:
    """Checks that no game is lost or stored twice, and sums up."""
    stored = stored_games(run)
    promised = [
        (actor, n) for actor, last in acknowledged(actors).items() for n in range(1, last + 1)
    ]
    assert promised, "no game was acknowledged"
    lost = [game for game in promised if game not in stored]
    assert not lost, f"{len(lost)} acknowledged games are lost, such as {lost[0]}"
    twice = [game for game, count in stored.items() if count > 1]
    assert not twice, f"{len(twice)} games are stored twice, such as {twice[0]}"
    audit = ask(spar, "verify", str(run))
    assert audit["clean"] and audit["games"] == len(stored), audit
    return f"{len(promised)} acknowledged, {len(stored)} stored, none lost or twice; verify clean"
