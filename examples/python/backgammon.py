"""Backgammon's rules and input features, as docs/contract.md defines them."""

import base64
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, product

import numpy as np

from network import Inputs

OFF, BAR = 0, 25
POINTS = range(1, 25)
THROWS = list(product(range(1, 7), repeat=2))
OUTCOME_POINTS = (3, 2, 1, -1, -2, -3)

type Side = tuple[int, ...]  # Its men at each place, by its own numbers.

START: Side = tuple({24: 2, 13: 5, 8: 3, 6: 5}.get(place, 0) for place in range(26))


def rear(side: Side) -> int:
    return max((place for place, men in enumerate(side) if men), default=OFF)


def pips(side: Side, to: int = OFF) -> int:
    return sum(men * max(place - to, 0) for place, men in enumerate(side))


@dataclass(frozen=True)
class Position:
    """The board before a throw. `own` is the side on roll."""

    own: Side = START
    enemy: Side = START
    book: bool = False

    @staticmethod
    def from_id(position_id: str, book: bool = False) -> "Position":
        number = int.from_bytes(base64.b64decode(position_id + "=="), "little")
        counts = [len(ones) for ones in f"{number:080b}"[::-1].split("0")]
        enemy, own = ((15 - sum(men), *men) for men in (counts[:25], counts[25:50]))
        return Position(own, enemy, book)

    def id(self) -> str:
        bits = "".join("1" * men + "0" for men in self.enemy[1:] + self.own[1:])
        return base64.b64encode(int(bits[::-1], 2).to_bytes(10, "little")).decode()[:14]

    def turned(self) -> "Position":
        return Position(self.enemy, self.own, self.book)

    def is_open(self, place: int) -> bool:
        return place not in POINTS or self.enemy[25 - place] < 2

    def steps(self, die: int) -> Iterator["Position"]:
        last = rear(self.own)
        for place in [BAR] if last == BAR else POINTS:
            to = max(place - die, OFF)
            may_bear_off = last <= 6 and place in (die, last)
            if self.own[place] and self.is_open(to) and (to != OFF or may_bear_off):
                own, enemy = list(self.own), list(self.enemy)
                own[place] -= 1
                own[to] += 1
                if to != OFF and enemy[25 - to]:
                    enemy[25 - to] = 0
                    enemy[BAR] += 1
                yield Position(tuple(own), tuple(enemy), self.book)

    def plays(self, a: int, b: int) -> list["Position"]:
        """The positions that a throw can lead to, with the other side on roll."""
        # By the dice used, and the die if just one is.
        reached = {(0, 0): {self}}
        for dice in [(a,) * 4] if a == b else [(a, b), (b, a)]:
            positions = {self}
            for used, die in enumerate(dice, 1):
                positions = {after for p in positions for after in p.steps(die)}
                if positions:
                    reached.setdefault((used, die if used == 1 else 0), set()).update(positions)
        return sorted((p.turned() for p in reached[max(reached)]), key=Position.id)

    def saves_gammon(self) -> bool:
        return rear(self.own) <= 6 if self.book else self.own[OFF] > 0

    def points_lost(self) -> int:
        """What the side on roll has lost, or 0 while the game goes on."""
        if self.enemy[OFF] < 15:
            return 0
        return 1 if self.saves_gammon() else 3 if rear(self.own) >= 19 else 2

    def reach(self, a: int, b: int) -> set[int]:
        """The points where a throw could land a man."""

        def moved(places: set[int], die: int) -> set[int]:
            return {p - die for p in places if p > die and self.is_open(p - die)}

        men, on_bar = {point for point in POINTS if self.own[point]}, self.own[BAR]
        if a == b:
            reach = moved({BAR}, a) if on_bar else set()
            for _ in range(4 - on_bar if reach or not on_bar else 0):
                reach |= moved(men | reach, a)
            return reach
        reach = set()
        for first, second in ((a, b), (b, a)):
            half = moved({BAR} if on_bar else men, first)
            reach |= half
            if half and on_bar < 2:
                reach |= moved(men | half, second)
        return reach

    def escapes(self, place: int) -> float:
        free = [self.is_open(place - ahead) for ahead in range(13)]
        return sum((free[a] or free[b]) and free[a + b] for a, b in THROWS) / 36

    def contact_inputs(self, barrier: int) -> list[float]:
        blots = {point for point in POINTS if self.enemy[25 - point] == 1}
        hits = [max(self.reach(a, b) & blots, default=0) for a, b in THROWS]
        made = [point for point in POINTS if self.own[point] >= 2]
        rows = groupby(point in made for point in range(barrier, 25))
        return [
            max((25 - point for point in made if point >= 18), default=0) / 7,
            sum(hit > 0 for hit in hits) / 36,
            sum(hits) / 36 / 8,
            self.escapes(rear(self.own)),
            min(map(self.escapes, range(15, 26))),
            1 - sum(not self.is_open(point) for point in range(19, 25)) ** 2 / 36,
            max((len(list(row)) for is_made, row in rows if is_made), default=0) / 6,
        ]

    def side_inputs(self) -> list[float]:
        own, barrier = self.own, 25 - rear(self.enemy)
        return [
            *(x for n in own[1:BAR] for x in (n >= 1, n >= 2, n >= 3, max(n - 3, 0) / 2)),
            own[BAR] > 0,
            max(own[BAR] - 1, 0) / 2,
            own[OFF] / 15,
            self.saves_gammon(),
            pips(own) / 100,
            pips(own, to=6) / 50,
            pips(own, to=barrier) / 100,
            rear(own) / 25,
            *(self.contact_inputs(barrier) if rear(own) > barrier else [0] * 7),
            sum(max(men - 2, 0) for men in own[4:]) / 8,
        ]

    def inputs(self) -> Inputs:
        own, enemy = pips(self.own), pips(self.enemy)
        numbers = [
            *self.side_inputs(),
            *self.turned().side_inputs(),
            rear(self.own) + rear(self.enemy) > 25,
            np.clip((enemy - own + 4) / (2 * math.sqrt(own + enemy)), -2, 2),
        ]
        return {"globals": np.array(numbers, np.float32)}
