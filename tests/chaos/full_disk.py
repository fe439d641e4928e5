#!/usr/bin/env -S python3 -B
"""Fills the disk under a learner, and resumes the run once there is room again."""

import argparse
import errno
import subprocess
import tempfile
from pathlib import Path

import sandbox
from roles import Role, ask, await_acknowledgement, check_games

ADDRESS = "127.0.0.1:7000"  # On the test's own network.


def fill(ballast: Path) -> None:
    """Takes all the room that is left."""
    with ballast.open("ab", buffering=0) as file:
        try:
            while True:
                file.write(bytes(1 << 16))
        except OSError as error:
            assert error.errno == errno.ENOSPC


def begin_segment(run: Path, number: int) -> None:
    """Leaves it empty, as a learner does that stops just as it has made the file."""
    (run / f"games/{number:08d}.games").touch()


def expect_clean_stop(learner: Role) -> None:
    learner.expect_exit(1)
    message = learner.log().splitlines()[-1]
    print(message)
    assert message.startswith("error: cannot write"), message
    assert "No space left on device" in message and "resumes the run" in message, message


def run_out_of_room(spar: str, folder: Path, disk: Path) -> None:
    run, ballast = disk / "run", disk / "ballast"
    command = [spar, "learner", "go5", "--dir", str(run), "--listen", ADDRESS]
    learner = Role("learner", [*command, "--set", "training.checkpoint_seconds=0.5"], folder)
    actor = Role("actor", [spar, "actor", "--learner", ADDRESS, "--log-acknowledgements"], folder)
    both = [learner, actor]
    await_acknowledgement([actor], both)

    fill(ballast)
    expect_clean_stop(learner)
    print(check_games(spar, run, [actor]))
    fill(ballast)
    learner.start()
    expect_clean_stop(learner)

    # The same actor has kept its games all the while.
    ballast.unlink()
    begin_segment(run, 2)
    learner.start()
    for _ in range(2):  # The first batch may be a resend.
        await_acknowledgement([actor], both)
    learner.stop()
    print(check_games(spar, run, [actor]))

    # A retention limit makes its own room.
    begin_segment(run, 3)
    fill(run / "games/00000001.games")
    learner.start(
        "--set", "retention.max_game_megabytes=1", "--set", "window={base_positions: 1 slope: 0}"
    )
    await_acknowledgement([actor], both)
    actor.stop()
    learner.stop()
    assert ask(spar, "verify", str(run))["deleted_games"] > 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spar", default="build/release/bin/spar", help="the binary")
    spar = parser.parse_args().spar
    sandbox.enter()
    with tempfile.TemporaryDirectory() as scratch:
        disk = Path(scratch) / "disk"
        disk.mkdir()
        sandbox.require("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", str(disk))
        try:
            run_out_of_room(spar, Path(scratch), disk)
        finally:
            subprocess.run(["umount", "--lazy", str(disk)], check=True)


if __name__ == "__main__":
    main()
