"""Namespaces of a test's own, so that it changes nothing on the machine."""

import os
import subprocess
import sys
from typing import NoReturn

INSIDE = "SPAR_IN_SANDBOX"
UNSHARE = ["unshare", "--map-root-user", "--net", "--mount"]


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(77)


def require(*command: str) -> None:
    """Runs a step of the set-up, and skips the test if this system lacks it."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        skip(f"{command[0]} is not installed")
    if done.returncode != 0:
        skip(done.stderr.strip())


def enter() -> None:
    """Starts this script again as root of a network and of mounts of its own."""
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    if INSIDE in os.environ:
        require("ip", "link", "set", "lo", "up")
        return
    require(*UNSHARE, "unshare", "--net", "setpriv", "--pdeathsig", "KILL", "true")
    os.environ[INSIDE] = "1"
    os.execvp(UNSHARE[0], [*UNSHARE, sys.executable, "-B", *sys.argv])
