"""Reads the IDs in a game log as docs/formats.md lays it out, without Spar's code."""

import ctypes
import struct
from collections import Counter
from pathlib import Path

GameId = tuple[int, int]  # The actor, and the sequence number.

MARKER = b"\xf5SPR"
HEADER = struct.Struct("<4sII")
# The Protobuf tags of LogEntry.game, GameRecord.actor and GameRecord.sequence.
GAME_TAG, ACTOR_TAG, SEQUENCE_TAG = 0x12, 0x09, 0x10

zstd = ctypes.CDLL("libzstd.so.1")
zstd.ZSTD_decompress.restype = ctypes.c_ssize_t
zstd.ZSTD_decompress.argtypes = [ctypes.c_char_p, ctypes.c_size_t] * 2


def varint(data: bytes, at: int) -> tuple[int, int]:
    """The number that starts there, and where it ends."""
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        shift += 7
        at += 1
        if data[at - 1] < 0x80:
            return value, at


def id_in(entry: bytes) -> GameId:
    _, at = varint(entry, 1)
    actor_tag, actor, sequence_tag = struct.unpack_from("<BQB", entry, at)
    assert (actor_tag, sequence_tag) == (ACTOR_TAG, SEQUENCE_TAG)
    return actor, varint(entry, at + 10)[0]


def stored_games(run: Path) -> Counter[GameId]:
    """How often each game is stored. A segment's torn end is left out."""
    games: Counter[GameId] = Counter()
    room = ctypes.create_string_buffer(1 << 20)
    for segment in (run / "games").glob("*.games"):
        data = segment.read_bytes()
        at = 0
        while at + HEADER.size <= len(data):
            marker, size, _ = HEADER.unpack_from(data, at)
            assert marker == MARKER, f"{segment} has no frame at byte {at}"
            at += HEADER.size + size
            if at > len(data):
                break
            length = zstd.ZSTD_decompress(room, len(room), data[at - size : at], size)
            assert length > 0, f"{segment} has a bad frame before byte {at}"
            entry = ctypes.string_at(room, length)
            if entry[0] == GAME_TAG:
                games[id_in(entry)] += 1
    return games
