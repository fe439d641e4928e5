"""Go's rules and input features, as docs/contract.md defines them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from network import Inputs

COLUMNS = "ABCDEFGHJKLMNOPQRST"
EMPTY, BLACK, WHITE = 0, 1, -1

type Points = frozenset[int]


@cache
def neighbours(size: int) -> list[list[int]]:
    return [
        [
            r * size + c
            for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1))
            if 0 <= r < size and 0 <= c < size
        ]
        for row in range(size)
        for col in range(size)
    ]


@dataclass(frozen=True)
class Board:
    size: int
    stones: tuple[int, ...]
    ko: int | None = None

    def beside(self, points: Iterable[int]) -> Points:
        table = neighbours(self.size)
        return frozenset(n for point in points for n in table[point])

    def holding(self, colour: int, points: Iterable[int]) -> Points:
        return frozenset(p for p in points if self.stones[p] == colour)

    def liberties(self, chain: Iterable[int]) -> Points:
        return self.holding(EMPTY, self.beside(chain))

    def flood(self, start: int, *colours: int) -> Points:
        table = neighbours(self.size)
        found, edge = {start}, [start]
        while edge:
            for n in table[edge.pop()]:
                if n not in found and self.stones[n] in colours:
                    found.add(n)
                    edge.append(n)
        return frozenset(found)

    def chain(self, point: int) -> Points:
        return self.flood(point, self.stones[point])

    def parts(self, *colours: int) -> Iterator[Points]:
        """The largest connected sets of points that hold these colours."""
        seen: set[int] = set()
        for point, colour in enumerate(self.stones):
            if colour in colours and point not in seen:
                part = self.flood(point, *colours)
                seen |= part
                yield part

    def put(self, colour: int, points: Iterable[int]) -> "Board":
        stones = list(self.stones)
        for point in points:
            stones[point] = colour
        return Board(self.size, tuple(stones))

    def play(self, colour: int, point: int) -> "Board":
        """The board after a move. The stones of a suicide stay on it."""
        after = self.put(colour, [point])
        around = self.beside([point])
        enemies = self.holding(-colour, around)
        chains = {after.chain(n) for n in enemies if not after.liberties([n])}
        taken = [p for chain in chains if not after.liberties(chain) for p in chain]
        ko = taken[0] if len(taken) == 1 and enemies == around else None
        return replace(after.put(EMPTY, taken), ko=ko)

    def smothered(self, point: int) -> bool:
        return not self.liberties([point]) and not self.liberties(self.chain(point))

    def area(self, colour: int) -> Points:
        stones = self.holding(colour, range(len(self.stones)))
        return stones.union(
            *(
                region
                for region in self.parts(EMPTY)
                if stones and not self.holding(-colour, self.beside(region))
            )
        )

    def safe_territory(self, colour: int) -> Points:
        """By Benson's algorithm."""

        def is_eye(region: Points, chain: Points) -> bool:
            empty = self.holding(EMPTY, region)
            return bool(empty) and empty <= self.beside(chain)

        chains = list(self.parts(colour))
        regions = list(self.parts(EMPTY, -colour))
        while True:
            weak = [c for c in chains if sum(is_eye(r, c) for r in regions) < 2]
            if not weak:
                break
            chains = [c for c in chains if c not in weak]
            beside_weak = self.beside(p for chain in weak for p in chain)
            regions = [r for r in regions if not r & beside_weak]
        walls = self.beside(p for chain in chains for p in chain)
        return frozenset(p for r in regions if chains and len(r - walls) <= 1 for p in r)


class Ladder:
    """One reading of a ladder against the chain that holds the stone `prey`."""

    def __init__(self, board: Board, prey: int) -> None:
        self.prey = prey
        self.defender = board.stones[prey]
        self.budget = 200 if board.size <= 10 else 400 if board.size <= 15 else 600

    def catches(self, board: Board, atari: int, *, first: bool = False) -> bool:
        exit_point = board.liberties(board.chain(self.prey)) - {atari}
        if atari == board.ko or len(board.liberties(exit_point) - {atari}) >= 3:
            return False
        after = board.play(-self.defender, atari)
        if after.smothered(atari) or (after.ko is not None and not first):
            return False
        return not self.escapes(after)

    def escapes(self, board: Board) -> bool:
        liberties = board.liberties(board.chain(self.prey))
        if len(liberties) > 1:
            return True
        self.budget -= 1
        defences = [*liberties, *sorted(self.captures(board) - liberties)]
        return self.budget < 0 or any(self.defends(board, p) for p in defences)

    def defends(self, board: Board, point: int) -> bool:
        after = board.play(self.defender, point)
        if after.smothered(point):
            return False
        liberties = after.liberties(after.chain(self.prey))
        if len(liberties) != 2:
            return len(liberties) > 2
        if self.dies_in_double_ko(after, liberties):
            return False
        return not any(self.catches(after, atari) for atari in sorted(liberties))

    def captures(self, board: Board) -> Points:
        touching = board.holding(-self.defender, board.beside(board.chain(self.prey)))
        liberties = (board.liberties(board.chain(p)) for p in touching)
        return frozenset(p for points in liberties if len(points) == 1 for p in points)

    def dies_in_double_ko(self, board: Board, liberties: Points) -> bool:
        def is_hopeless(mouth: int) -> bool:
            filled = board.put(self.defender, [mouth])
            return (
                board.play(-self.defender, mouth).ko is not None
                and len(filled.liberties(filled.chain(mouth))) <= 2
            )

        return all(map(is_hopeless, liberties)) and not self.captures(board)


class Position:
    """A game in progress. Moves are text, as in GTP."""

    def __init__(self, game: str, start: str = "") -> None:
        name, *options = game.split(",")
        rules = dict(option.split("=") for option in options)
        self.size = int(name.removeprefix("go"))
        self.points = self.size**2
        self.komi = float(rules.get("komi", 7 if self.size % 2 else 7.5))
        self.ko_rule = rules.get("ko", "positional")
        self.suicide = rules.get("suicide") == "yes"
        self.territory = self.stones_cost = rules.get("scoring") == "territory"

        words = start.split()
        set_up = dict(word.split("=") for word in words if "=" in word)
        self.to_place = 0 if set_up else int(rules.get("handicap", 0))
        if self.to_place and rules.get("placement") != "free":
            raise ValueError("give the stones of a fixed handicap, as in black=C3,G7 turn=W")
        self.board = Board(self.size, (EMPTY,) * self.points)
        for colour, key in ((BLACK, "black"), (WHITE, "white")):
            stones = [self.point(v) for v in set_up.get(key, "").split(",") if v]
            self.board = self.board.put(colour, stones)
            self.komi += colour * len(stones) * self.stones_cost
        self.mover = WHITE if set_up.get("turn") == "W" else BLACK
        self.seen = {self.key(self.board, self.mover)}
        self.history: list[int] = []
        self.passes = self.length = 0
        for move in words[len(set_up) :]:
            self.play(move)

    def point(self, move: str) -> int:
        if move.lower() == "pass":
            return self.points
        column, row = COLUMNS.find(move[0].upper()), move[1:]
        if not (0 <= column < self.size and row.isdigit() and 1 <= int(row) <= self.size):
            raise ValueError(f"{move} is not a point of the board")
        return (self.size - int(row)) * self.size + column

    def name(self, point: int) -> str:
        row, column = divmod(point, self.size)
        return "pass" if point == self.points else f"{COLUMNS[column]}{self.size - row}"

    def key(self, board: Board, mover: int) -> tuple[tuple[int, ...], int]:
        return board.stones, mover if self.ko_rule == "situational" else 0

    def after(self, point: int) -> Board | None:
        """The board after a move on an empty point; None for a forbidden suicide."""
        board = self.board.play(self.mover, point)
        if not board.smothered(point):
            return board
        chain = board.chain(point)
        return board.put(EMPTY, chain) if self.suicide and len(chain) > 1 else None

    def playable(self) -> dict[int, bool]:
        """The points that only the ko rule could forbid, and whether it does."""
        return {
            point: point == self.board.ko
            if self.ko_rule == "simple"
            else self.key(after, -self.mover) in self.seen
            for point in self.board.holding(EMPTY, range(self.points))
            if (after := self.after(point))
        }

    def legal(self) -> dict[str, int]:
        """Each legal move's policy index. Empty once the game is over."""
        if self.passes == 2 or self.length == 4 * self.points:
            return {}
        points = [point for point, repeats in self.playable().items() if not repeats]
        if not self.to_place:
            points.append(self.points)
        return {self.name(point): point for point in sorted(points)}

    def play(self, move: str) -> None:
        point = self.point(move)
        if point == self.points:
            self.board = replace(self.board, ko=None)
            self.passes += 1
        elif self.board.stones[point] == EMPTY and (after := self.after(point)):
            self.board = after
            self.passes = 0
            self.komi += self.mover * self.stones_cost
        else:
            raise ValueError(f"{move} is illegal")
        self.length += 1
        self.to_place = max(self.to_place - 1, 0)
        if not self.to_place:
            self.history = [point, *self.history[:2]]
            self.mover = -self.mover
        self.seen.add(self.key(self.board, self.mover))
        if self.passes == 2 and self.stones_cost:
            self.stones_cost, self.passes, self.history = False, 0, []

    def inputs(self) -> Inputs:
        board = self.board
        planes = np.zeros((14, self.points), np.float32)

        def mark(plane: int, points: Iterable[int]) -> None:
            planes[plane, list(points)] = 1

        planes[0] = 1
        for colour, stones, area in ((self.mover, 1, 12), (-self.mover, 2, 13)):
            for chain in board.parts(colour):
                mark(stones, chain)
                liberties, prey = board.liberties(chain), min(chain)
                if len(liberties) <= 3:
                    mark(2 + len(liberties), chain)
                if len(liberties) == 1 and not Ladder(board, prey).escapes(board):
                    mark(10, chain)
                for atari in liberties if len(liberties) == 2 else ():
                    if Ladder(board, prey).catches(board, atari, first=True):
                        mark(10, chain)
                        mark(11, [atari] if colour != self.mover else [])
            mark(area, board.area(colour) - board.safe_territory(-colour))
            mark(area, board.safe_territory(colour))
        mark(6, (point for point, repeats in self.playable().items() if repeats))

        numbers = np.zeros(6 if self.territory else 5, np.float32)
        for age, point in enumerate(self.history):
            if point < self.points:
                mark(7 + age, [point])
            else:
                numbers[age] = not self.stones_cost
        komi = np.clip(-self.mover * self.komi, -self.points - 20, self.points + 20)
        numbers[3] = komi / 20
        if self.stones_cost:
            numbers[5] = 1
        else:
            phase = (komi - self.points) % 2
            numbers[4] = phase if phase < 0.5 else 1 - phase if phase < 1.5 else phase - 2
        return {"planes": planes.reshape(14, self.size, self.size), "globals": numbers}
