"""The rules and input features of draughts, as docs/contract.md defines them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from network import Inputs

GAMES = ("english", "losing", "polish", "international")
# A colour is the way that its men advance through the rows.
WHITE, BLACK = -1, 1
DIRECTIONS = ((-1, -1), (-1, 1), (1, -1), (1, 1))

type Square = tuple[int, int]  # Row and column, with White at the bottom.
type Step = tuple[int, int]


@dataclass(frozen=True)
class Move:
    route: tuple[Square, ...]
    victims: frozenset[Square] = frozenset()

    @property
    def ends(self) -> tuple[Square, Square]:
        return self.route[0], self.route[-1]


@dataclass(frozen=True)
class Board:
    size: int
    flying: bool
    mover: int
    own: frozenset[Square]
    enemy: frozenset[Square]
    kings: frozenset[Square]

    def passed(self) -> "Board":
        return replace(self, mover=-self.mover, own=self.enemy, enemy=self.own)

    def run(self, start: Square, step: Step, vacated: Square | None) -> list[Square]:
        """The empty squares in a line from `start`."""
        squares = []
        row, col = start[0] + step[0], start[1] + step[1]
        while 0 <= row < self.size and 0 <= col < self.size:
            if (row, col) != vacated and ((row, col) in self.own or (row, col) in self.enemy):
                break
            squares.append((row, col))
            row, col = row + step[0], col + step[1]
        return squares

    def next_square(self, start: Square, step: Step, vacated: Square | None, far: bool) -> Square:
        """The square beside `start`, or if `far` the first one that is not empty."""
        row, col = [start, *self.run(start, step, vacated)][-1] if far else start
        return row + step[0], col + step[1]

    def captures(self, so_far: Move) -> Iterator[Move]:
        origin, at = so_far.ends
        king = origin in self.kings
        flies = king and self.flying
        goes_on = False
        for step in DIRECTIONS:
            if not (king or self.flying or step[0] == self.mover):
                continue
            victim = self.next_square(at, step, origin, flies)
            if victim in self.enemy and victim not in so_far.victims:
                for landing in self.run(victim, step, origin)[: None if flies else 1]:
                    goes_on = True
                    yield from self.captures(
                        Move((*so_far.route, landing), so_far.victims | {victim})
                    )
        if so_far.victims and not goes_on:
            yield so_far

    def moves(self) -> list[Move]:
        captures: dict[object, Move] = {}
        for origin in sorted(self.own):
            for move in self.captures(Move((origin,))):
                captures.setdefault((move.ends, move.victims), move)
        if captures:
            most = max(len(move.victims) for move in captures.values())
            return [m for m in captures.values() if not self.flying or len(m.victims) == most]
        return [
            Move((origin, end))
            for origin in sorted(self.own)
            for step in DIRECTIONS
            if (king := origin in self.kings) or step[0] == self.mover
            for end in self.run(origin, step, None)[: None if king and self.flying else 1]
        ]

    def after(self, move: Move) -> "Board":
        origin, end = move.ends
        kings = self.kings - move.victims - {origin}
        if origin in self.kings or end[0] == (0 if self.mover == WHITE else self.size - 1):
            kings |= {end}
        own = self.own - {origin} | {end}
        return replace(self, own=own, enemy=self.enemy - move.victims, kings=kings).passed()

    def view(self, square: Square) -> Square:
        """Where the mover sees a square."""
        last = self.size - 1
        return square if self.mover == WHITE else (last - square[0], last - square[1])

    def natural_index(self, move: Move) -> int:
        origin, end = move.ends
        arrival = next(
            direction
            for direction, (down, right) in enumerate(DIRECTIONS)
            if self.next_square(end, (-down, -right), origin if move.victims else None, self.flying)
            in (move.victims or {origin})
        )
        row, col = self.view(end)
        cell = row // 2 * (self.size // 2) + col // 2
        return 8 * cell + 4 * (row % 2) + (arrival if self.mover == WHITE else 3 - arrival)

    def facing_lone_king(self) -> Iterator[frozenset[Square]]:
        """The pieces of a side that has a king, and faces just a king."""
        for lone, others in ((self.own, self.enemy), (self.enemy, self.own)):
            if len(lone) == 1 and lone <= self.kings and others & self.kings:
                yield others


type Condition = Callable[[Board], bool]


def always(_: Board) -> bool:
    return True


def lone_king_faces_up_to(most: int) -> Condition:
    return lambda board: any(len(others) <= most for others in board.facing_lone_king())


def lone_king_faces_three_kings(board: Board) -> bool:
    return any(len(others & board.kings) >= 3 for others in board.facing_lone_king())


def lone_king_holds_long_diagonal(board: Board) -> bool:
    on_it = {s for s in board.own | board.enemy if sum(s) == board.size - 1}
    return any(len(o) == 3 and bool(on_it) and not o & on_it for o in board.facing_lone_king())


def both_have_kings_among(*pieces: int) -> Condition:
    return lambda b: bool(b.own & b.kings and b.enemy & b.kings) and len(b.own | b.enemy) in pieces


@dataclass(frozen=True)
class Count:
    limit: int  # In plies.
    condition: Condition
    restarts_on: frozenset[str] = frozenset()


MAN, CROWNING = frozenset({"capture", "man"}), frozenset({"capture", "crowning"})
LAST_MOVES = [Count(10, lone_king_holds_long_diagonal), Count(10, lone_king_faces_up_to(2))]
COUNTS = {
    "english": [Count(80, always, MAN)],
    "losing": [Count(80, always, MAN)],
    "polish": [
        Count(30, always, MAN),
        Count(30, lone_king_faces_three_kings),
        Count(60, both_have_kings_among(4, 5), CROWNING),
        Count(120, both_have_kings_among(6, 7), CROWNING),
        *LAST_MOVES,
    ],
    "international": [Count(50, always, MAN), Count(32, lone_king_faces_up_to(3)), *LAST_MOVES],
}


class Position:
    """A game in progress. `start` is a FEN that lists each piece by its number."""

    def __init__(self, game: str, start: str = "") -> None:
        name, _, fen = game.partition(",fen=")
        self.size = 10 if name == "international" else 8
        flying = name in ("polish", "international")
        fen = start or fen or self.usual_start("W" if flying else "B")
        if not re.fullmatch(r"[WB]:W(K?\d++,?)*:B(K?\d++,?)*", fen):
            raise ValueError(f"{fen} is not a FEN that lists each piece, as W:W31,K32:B1,2 does")
        turn, *sides = fen.split(":")
        pieces = {side[0]: [p for p in side[1:].split(",") if p] for side in sides}
        white, black = (self.squares(pieces[colour]) for colour in "WB")
        kings = self.squares(p for side in pieces.values() for p in side if p[0] == "K")
        board = Board(self.size, flying, WHITE, white, black, kings)
        self.board = board if turn == "W" else board.passed()
        self.plies = [(c, 0 if c.condition(self.board) else -1) for c in COUNTS[name]]
        self.seen = Counter([self.board])

    def usual_start(self, turn: str) -> str:
        numbers = [str(n + 1) for n in range(self.size**2 // 2)]
        men = (len(numbers) - self.size) // 2
        return f"{turn}:W{','.join(numbers[-men:])}:B{','.join(numbers[:men])}"

    def squares(self, pieces: Iterable[str]) -> frozenset[Square]:
        places = [divmod(int(p.removeprefix("K")) - 1, self.size // 2) for p in pieces]
        if not all(0 <= row < self.size for row, _ in places):
            raise ValueError(f"the squares are numbered from 1 to {self.size**2 // 2}")
        return frozenset((row, 2 * place + 1 - row % 2) for row, place in places)

    def named_moves(self) -> dict[str, Move]:
        moves = self.board.moves()
        sharing = Counter(move.ends for move in moves)
        return {
            ("x" if move.victims else "-").join(
                str((row * self.size + col) // 2 + 1)
                for row, col in (move.route if sharing[move.ends] > 1 else move.ends)
            ): move
            for move in moves
        }

    def legal(self) -> dict[str, int]:
        """Each legal move's policy index. Empty once the game is over."""
        if self.seen[self.board] == 3 or any(n == c.limit for c, n in self.plies):
            return {}
        indexes: dict[str, int] = {}
        for name, move in self.named_moves().items():
            index = self.board.natural_index(move)
            while index in indexes.values():
                index = (index + 1) % (2 * self.size**2)
            indexes[name] = index
        return indexes

    def play(self, name: str) -> None:
        move = self.named_moves()[name]
        man = move.route[0] not in self.board.kings
        self.board = self.board.after(move)
        events = {
            "capture": bool(move.victims),
            "man": man,
            "crowning": man and move.route[-1] in self.board.kings,
        }

        def tick(count: Count, plies: int) -> int:
            if not count.condition(self.board):
                return -1
            return 0 if any(events[event] for event in count.restarts_on) else plies + 1

        self.plies = [(count, tick(count, plies)) for count, plies in self.plies]
        self.seen[self.board] += 1

    def inputs(self) -> Inputs:
        board, size = self.board, self.size
        moves, threats = board.moves(), board.passed().moves()
        own_men, enemy_men = board.own - board.kings, board.enemy - board.kings
        material = [own_men, board.own & board.kings, enemy_men, board.enemy & board.kings]
        features: list[Iterable[Square]] = [
            *material,
            [victim for move in moves + threats for victim in move.victims],
            [move.route[-1] for move in moves],
            [m.route[-1] for m in moves if any(r.victims for r in board.after(m).moves())],
            [move.route[-1] for move in threats],
        ]
        planes = np.zeros((17, size // 2, size // 2), np.float32)
        planes[16] = 1
        for feature, squares in enumerate(features):
            for row, col in map(board.view, squares):
                planes[8 * (row % 2) + feature, row // 2, col // 2] = 1

        def rows(squares: Iterable[Square]) -> list[int]:
            return [board.view(square)[0] for square in squares]

        king_count, *endings = (n / count.limit for count, n in self.plies if n >= 0)
        numbers = [
            king_count,
            bool(endings),
            max(endings, default=0),
            self.seen[board] > 1,
            *(len(pieces) / size for pieces in material),
            np.clip(len(board.own) - len(board.enemy), -4, 4) / 2,
            any(move.victims for move in moves),
            min(len(moves) / size, 3),
            min(len(threats) / size, 3),
            (sum(size - 1 - row for row in rows(own_men)) - sum(rows(enemy_men))) / 16,
            sum(row % 2 == 0 for row in rows(board.own | board.enemy)) % 2,
        ]
        return {"planes": planes, "globals": np.array(numbers, np.float32)}
