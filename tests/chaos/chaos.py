#!/usr/bin/env -S python3 -B
"""Trains 5x5 Go on eight hosts, while killing their processes and breaking their links."""

import argparse
import random
import sqlite3
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

import sandbox
from game_ids import stored_games
from network import Host, Link, Switch
from roles import Role, acknowledged, ask, await_acknowledgement, check_games, wait_until

ACTORS, TRAINERS, EVALUATORS = 3, 2, 2
BATCH_SIZE = 64
SETTINGS = [
    f"training.batch_size={BATCH_SIZE}",
    "gate={min_seconds: 1 compute_share: 0.2 max_pairs: 16 lease_seconds: 2}",
    "training.checkpoint_seconds=0.5",
    "networks=[{blocks: 2 channels: 16 value_hidden: 32}]",
    "retention.keep_models=3",
]
# The run goes on, after the faults if need be, until the best network has so many.
LEAST_STEPS = 600
# Over 200 games, an equal network scores 0.5 with a standard deviation of 0.035.
LEAST_SCORE = 0.75


class Cluster:
    """A learner and its workers, each on a host of its own, talking over TLS."""

    def __init__(self, spar: str, folder: Path, seed: int) -> None:
        self.run = folder / "run"
        self.hosts: dict[Role, Host] = {}
        hosts = [Host(number) for number in range(1, 2 + ACTORS + TRAINERS + EVALUATORS)]
        self.switch = Switch(hosts, seed)
        credentials = str(folder / "credentials")
        subprocess.run([spar, "credentials", credentials], check=True, capture_output=True)
        address = f"{hosts[0].address}:7000"

        def start(role: str, *arguments: str) -> Role:
            host = hosts[len(self.hosts)]
            command = [*host.prefix, spar, role, *arguments, "--credentials", credentials]
            started = Role(f"{role}-{host.address}", command, folder)
            self.hosts[started] = host
            return started

        self._ask_status = [*hosts[0].prefix, spar, "status", address, "--credentials", credentials]
        settings = [word for setting in SETTINGS for word in ("--set", setting)]
        self.learner = start(
            "learner",
            "go5",
            "--dir",
            str(self.run),
            "--listen",
            address,
            "--seed",
            str(seed),
            *settings,
        )
        self.actors = [
            start("actor", "--learner", address, "--log-acknowledgements") for _ in range(ACTORS)
        ]
        self.trainers = [start("trainer", "--learner", address) for _ in range(TRAINERS)]
        self.evaluators = [start("evaluator", "--learner", address) for _ in range(EVALUATORS)]
        self.roles = list(self.hosts)

    def status(self) -> dict[str, Any]:
        return ask(*self._ask_status)

    def steps_of_best(self) -> int:
        query = """SELECT max(steps) FROM models JOIN matches ON candidate = number
                   WHERE verdict = 'promoted'"""
        with closing(sqlite3.connect(self.run / "run.db", timeout=60)) as database:
            return database.execute(query).fetchone()[0] or 0


def is_training(trainer: Role) -> bool:
    return "training as one of" in "".join(trainer.log_of_this_life().splitlines()[-1:])


class Saboteur:
    """The seed fixes the faults and their order. What they interrupt is up to chance."""

    def __init__(self, cluster: Cluster, seed: int) -> None:
        self.cluster = cluster
        self.random = random.Random(seed)
        self.kills: Counter[str] = Counter()
        self.faults: Counter[str] = Counter()
        self.resends = 0

    def play_round(self) -> None:
        """One of each fault, in any order."""
        cluster = self.cluster
        faults = [
            lambda: self.crash(cluster.learner),
            lambda: self.crash(self.random.choice(cluster.actors)),
            lambda: self.crash(self.random.choice(cluster.evaluators)),
            self.crash_trainer,
            self.crash_trainer,
            lambda: self.crash_twice(self.random.choice(cluster.roles)),
            self.lose_acknowledgements,
            self.partition,
            self.delay,
        ]
        self.random.shuffle(faults)
        # Faults overlap, but twice a round the run must show that it has recovered.
        for half in (faults[:5], faults[5:]):
            await_acknowledgement(cluster.actors, cluster.roles)
            for fault in half:
                time.sleep(self.random.uniform(0, 0.6))
                fault()

    def kill(self, role: Role) -> None:
        role.kill()
        self.kills[role.name.split("-")[0]] += 1

    def mute(self, role: Role) -> None:
        link = self.cluster.hosts[role].link
        link.mute_until = max(link.mute_until, time.monotonic() + 1)

    def crash(self, role: Role) -> None:
        if self.random.random() < 0.3:
            # As when its machine dies, nobody hears that its connections are closed.
            self.mute(role)
        self.kill(role)
        role.start()

    def crash_twice(self, role: Role) -> None:
        """The second time is likely to find it starting up."""
        self.crash(role)
        time.sleep(self.random.uniform(0, 1))
        self.crash(role)

    def crash_trainer(self) -> None:
        """One that is in a group, if one gets there soon."""
        victim = self.random.choice(self.cluster.trainers)
        deadline = time.monotonic() + 2
        while not is_training(victim) and time.monotonic() < deadline:
            time.sleep(0.1)
        self.faults["trainers killed in a group"] += is_training(victim)
        self.crash(victim)

    def lose_acknowledgements(self) -> None:
        """The learner stores games, goes unheard and dies. Its successor gets them again."""
        cluster = self.cluster
        await_acknowledgement(cluster.actors, cluster.roles)
        self.mute(cluster.learner)
        time.sleep(0.8)
        self.kill(cluster.learner)
        stored = stored_games(cluster.run)
        living = [list(acknowledged([actor]).items())[-1:] for actor in cluster.actors]
        self.resends += sum(
            (actor, last + 1) in stored for lives in living for actor, last in lives
        )
        cluster.learner.start()

    def partition(self) -> None:
        """Cuts off one or two hosts, perhaps in one direction only."""
        self.faults["partitions"] += 1
        # Every fifth outlasts the keep-alives, so that connections are given up.
        seconds = self.random.uniform(0.5, 3) if self.faults["partitions"] % 5 else 25
        until = time.monotonic() + seconds
        for role in self.random.sample(self.cluster.roles, self.random.randint(1, 2)):
            link = self.cluster.hosts[role].link
            deaf, mute = self.random.choice([(until, until), (until, 0), (0, until)])
            link.deaf_until = max(link.deaf_until, deaf)
            link.mute_until = max(link.mute_until, mute)

    def delay(self) -> None:
        self.faults["spells of delay and loss"] += 1
        link = self.cluster.hosts[self.random.choice(self.cluster.roles)].link
        link.slow_until = time.monotonic() + self.random.uniform(2, 8)
        link.delay = self.random.uniform(0.02, 0.3)
        link.loss = self.random.uniform(0, 0.05)


def read_live_run(spar: str, run: Path) -> None:
    """Whatever reads a run must manage while its learner starts, writes or prunes."""
    assert ask(spar, "verify", str(run), "--quick")["clean"]
    assert ask(spar, "status", str(run))["games"] > 0
    with tempfile.TemporaryDirectory() as out:
        export = [spar, "export-data", str(run), "--latest", "1", "--out", out]
        done = subprocess.run(export, capture_output=True, text=True, check=False)
        assert done.returncode == 0 and "from 1 game" in done.stdout, done.stdout + done.stderr


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))


def run_chaos(spar: str, folder: Path, kills: int, seed: int) -> None:
    began = time.monotonic()
    cluster = Cluster(spar, folder, seed)
    saboteur = Saboteur(cluster, seed)
    while saboteur.kills.total() < kills:
        saboteur.play_round()
        games = sum(acknowledged(cluster.actors).values())
        read_live_run(spar, cluster.run)
        print(
            f"{time.monotonic() - began:4.0f} s: {saboteur.kills.total()} kills, {games} games",
            flush=True,
        )
    steps_under_fire = cluster.steps_of_best()

    for host in cluster.hosts.values():
        host.link = Link()
    for actor in cluster.actors:
        await_acknowledgement([actor], cluster.roles)
    wait_until(
        "all the trainers are back",
        lambda: cluster.status()["training_processes"] == 1 + TRAINERS,
        cluster.roles,
    )
    wait_until(
        "a trained network is promoted",
        lambda: cluster.steps_of_best() >= LEAST_STEPS,
        cluster.roles,
    )
    for role in [*cluster.actors, *cluster.trainers, *cluster.evaluators, cluster.learner]:
        role.stop()

    switch = cluster.switch
    print(f"kills: {listed(saboteur.kills)}; {listed(saboteur.faults)}")
    print(f"packets: {switch.carried} carried, {switch.delayed} delayed, {switch.dropped} dropped")
    print(f"batches stored but not acknowledged when the learner died: at least {saboteur.resends}")
    run = ask(spar, "status", str(cluster.run))
    batches = run["samples"] / run["steps"] / BATCH_SIZE
    print(f"a step had {batches:.2f} batches on average")
    assert batches > 1
    print(check_games(spar, cluster.run, cluster.actors))
    players = [
        f"{model},visits=16" for model in (cluster.run, cluster.run / "models/000000.safetensors")
    ]
    score = ask(spar, "match", "go5", *players, "--games", "200", "--seed", str(seed))["score"]
    print(f"the best network had {steps_under_fire} steps when the faults ended")
    print(f"with {cluster.steps_of_best()}, it scores {score:.3f} in 200 games against the first")
    assert score >= LEAST_SCORE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spar", default="build/release/bin/spar", help="the binary")
    parser.add_argument("--kills", type=int, default=100, help="the fewest kill -9s")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="a new folder to leave the run and logs in"
    )
    flags = parser.parse_args()
    sandbox.enter()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if flags.keep:
            flags.keep.mkdir(parents=True)
        run_chaos(flags.spar, flags.keep or Path(scratch), flags.kills, flags.seed)


if __name__ == "__main__":
    main()
