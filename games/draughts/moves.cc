#include "games/draughts/moves.h"

#include <algorithm>
#include <cstdlib>

namespace spar::draughts {
namespace {

// Unrolled, so that each shift is by a constant.
[[gnu::always_inline]] inline void ForEachStep(auto visit) {
  visit(kSteps[0]);
  visit(kSteps[1]);
  visit(kSteps[2]);
  visit(kSteps[3]);
}

Squares Empty(const Rules& rules, const Board& board) {
  return rules.squares & ~board.occupied();
}

// The mover's pieces that may go this way without capturing.
Squares Steppers(const Board& board, int step) {
  return IsForward(board.to_move, step) ? board.own()
                                        : board.own() & board.kings;
}

// The empty squares that sliding from `set` reaches.
[[gnu::always_inline]] inline Squares Slide(Squares set, int step,
                                            Squares empty) {
  // In doubling strides, as a loop's end could not be foreseen.
  set = Shift(set, step) & empty;
  for (int stride = step; std::abs(stride) <= 8 * std::abs(step); stride *= 2) {
    set |= Shift(set, stride) & empty;
    empty &= Shift(empty, stride);
  }
  return set;
}

// Where the moves that go this way without capturing end. No two share an end.
[[gnu::always_inline]] inline Squares QuietEnds(const Rules& rules,
                                                const Board& board, int step) {
  const Squares empty = Empty(rules, board);
  const Squares ends = Shift(Steppers(board, step), step) & empty;
  if (!rules.flying || (board.own() & board.kings) == 0) return ends;
  return ends | Slide(board.own() & board.kings, step, empty);
}

[[gnu::flatten]] Squares FlyingCapturers(const Board& board, Squares empty) {
  Squares capturers = 0;
  ForEachStep([&](int step) {
    const Squares victims = Shift(empty, -step) & board.enemy();
    capturers |= Shift(Slide(victims, -step, empty), -step);
  });
  return capturers & board.own() & board.kings;
}

// The mover's pieces that can begin a capture.
[[gnu::always_inline]] inline Squares Capturers(const Rules& rules,
                                                const Board& board) {
  const Squares empty = Empty(rules, board);
  const auto jumpers = [&](int step) {
    return Shift(Shift(empty, -step) & board.enemy(), -step);
  };
  const Squares up = (jumpers(kSteps[0]) | jumpers(kSteps[1])) & board.own();
  const Squares down = (jumpers(kSteps[2]) | jumpers(kSteps[3])) & board.own();
  if (!rules.flying) {
    return board.to_move == kWhite ? up | (down & board.kings)
                                   : down | (up & board.kings);
  }
  if ((board.own() & board.kings) == 0) return up | down;
  return up | down | FlyingCapturers(board, empty);
}

// Follows each capture to its end. Its victims stay on the board until then, so
// they block the way, and none is jumped twice.
class CaptureList {
 public:
  CaptureList(const Rules& rules, const Board& board, std::span<Move> room)
      : rules_(rules), board_(board), room_(room) {}

  void AddThoseFrom(Square from) {
    from_ = from;
    empty_ = Empty(rules_, board_) | Only(from);
    const bool king = Has(board_.kings, from);
    if (king && rules_.flying) {
      Fly(Only(from), 0);
      return;
    }
    for (size_t i = 0; i < kSteps.size(); ++i) {
      const bool allowed =
          king || rules_.flying || IsForward(board_.to_move, kSteps[i]);
      victims_[i] = allowed ? board_.enemy() & Shift(empty_, -kSteps[i]) : 0;
    }
    Jump(from, 0);
  }

  std::span<Move> moves() const { return room_.first(count_); }

 private:
  void Jump(Square at, Squares captured) {
    Squares victims = 0;
    for (size_t i = 0; i < kSteps.size(); ++i)
      victims |= Shift(Only(at), kSteps[i]) & victims_[i] & ~captured;
    if (victims == 0) Add(MakeMove(from_, at, captured));
    ForEach(victims, [&](Square victim) {
      Jump((2 * victim) - at, captured | Only(victim));
    });
  }

  void Fly(Squares at, Squares captured) {
    bool goes_on = false;
    ForEachStep([&](int step) __attribute__((always_inline)) {
      const Squares victim = Shift(at | Slide(at, step, empty_), step) &
                             board_.enemy() & ~captured;
      for (Squares landing = Shift(victim, step); (landing & empty_) != 0;
           landing = Shift(landing, step)) {
        goes_on = true;
        Fly(landing, captured | victim);
      }
    });
    if (!goes_on) Add(MakeMove(from_, First(at), captured));
  }

  void Add(Move move) {
    const int taken = Count(Captured(move));
    if (rules_.flying) {
      if (taken < most_taken_) return;
      if (taken > most_taken_) count_ = 0;
      most_taken_ = taken;
    }
    if (count_ < room_.size() && std::ranges::count(moves(), move) == 0)
      room_[count_++] = move;
  }

  const Rules& rules_;
  const Board& board_;
  std::span<Move> room_;
  size_t count_ = 0;
  int most_taken_ = 0;

  // Of the piece that is capturing.
  Square from_ = 0;
  Squares empty_ = 0;
  // The pieces that it could jump by each step, unless it flies.
  std::array<Squares, kSteps.size()> victims_ = {};
};

[[gnu::noinline]] std::span<Move> ListCapturesBy(const Rules& rules,
                                                 const Board& board,
                                                 Squares capturers,
                                                 std::span<Move> room) {
  CaptureList captures(rules, board, room);
  ForEach(capturers, [&](Square from) { captures.AddThoseFrom(from); });
  return captures.moves();
}

// Whether no king flies, and the opponent threatens no capture.
bool AreOffersPlain(const Rules& rules, Board board) {
  board.to_move = Other(board.to_move);
  return (!rules.flying || board.kings == 0) && Capturers(rules, board) == 0;
}

// If so, and the mover has no capture, the ends of its offers that go this way.
[[gnu::always_inline]] inline Squares OffersByStep(const Rules& rules,
                                                   const Board& board,
                                                   int step) {
  const Squares empty = Empty(rules, board);
  const Squares ends = QuietEnds(rules, board, step);
  Squares offers = 0;
  ForEachStep([&](int jump) {
    const bool any_jumps = rules.flying || !IsForward(board.to_move, jump);
    const Squares jumpers =
        board.enemy() & (any_jumps ? ~Squares{0} : board.kings);
    const Squares exposed = Shift(jumpers, jump);
    // The piece that has moved is taken, perhaps onto the square that it left.
    offers |= ends & exposed & (jump == -step ? ends : Shift(empty, -jump));
    // Another is taken onto that square.
    offers |= ends & Shift(Shift(exposed & board.own(), jump), step);
  });
  return offers;
}

}  // namespace

[[gnu::flatten]] std::span<Move> ListMoves(const Rules& rules,
                                           const Board& board,
                                           std::span<Move> room) {
  if (const Squares capturers = Capturers(rules, board); capturers != 0)
    return ListCapturesBy(rules, board, capturers, room);
  size_t count = 0;
  ForEachStep([&](int step) {
    ForEach(QuietEnds(rules, board, step), [&](Square to) {
      Square from = to - step;
      while (!Has(board.own(), from)) from -= step;
      room[count++] = MakeMove(from, to);
    });
  });
  return room.first(count);
}

std::span<Move> ListCaptures(const Rules& rules, const Board& board,
                             std::span<Move> room) {
  const Squares capturers = Capturers(rules, board);
  if (capturers == 0) return {};
  return ListCapturesBy(rules, board, capturers, room);
}

[[gnu::flatten]] std::span<Move> ListOffers(const Rules& rules,
                                            const Board& board,
                                            std::span<Move> room) {
  size_t count = 0;
  if (!AreOffersPlain(rules, board) || Capturers(rules, board) != 0) {
    for (const Move move : ListMoves(rules, board, room)) {
      room[count] = move;
      count += Capturers(rules, After(rules, board, move)) != 0 ? 1 : 0;
    }
    return room.first(count);
  }
  ForEachStep([&](int step) {
    ForEach(OffersByStep(rules, board, step),
            [&](Square to) { room[count++] = MakeMove(to - step, to); });
  });
  return room.first(count);
}

[[gnu::flatten]] Mobility MobilityOf(const Rules& rules, const Board& board) {
  Mobility mobility;
  if (const Squares capturers = Capturers(rules, board); capturers != 0) {
    MoveBuffer room;
    for (const Move move : ListCapturesBy(rules, board, capturers, room)) {
      ++mobility.moves;
      mobility.ends |= Only(To(move));
      mobility.victims |= Captured(move);
    }
    return mobility;
  }
  ForEachStep([&](int step) {
    const Squares ends = QuietEnds(rules, board, step);
    mobility.moves += Count(ends);
    mobility.ends |= ends;
  });
  return mobility;
}

[[gnu::flatten]] Squares Offers(const Rules& rules, const Board& board) {
  Squares offers = 0;
  if (AreOffersPlain(rules, board) && Capturers(rules, board) == 0) {
    ForEachStep([&](int step) { offers |= OffersByStep(rules, board, step); });
    return offers;
  }
  MoveBuffer room;
  for (const Move move : ListOffers(rules, board, room))
    offers |= Only(To(move));
  return offers;
}

bool CanCapture(const Rules& rules, const Board& board) {
  return Capturers(rules, board) != 0;
}

bool CanMove(const Rules& rules, const Board& board) {
  Squares ends = 0;
  ForEachStep([&](int step) { ends |= Shift(Steppers(board, step), step); });
  return (ends & Empty(rules, board)) != 0 || CanCapture(rules, board);
}

uint64_t Perft(const Rules& rules, const Board& board, int depth) {
  if (depth <= 1) return depth == 0 ? 1 : MobilityOf(rules, board).moves;
  MoveBuffer room;
  uint64_t count = 0;
  for (const Move move : ListMoves(rules, board, room))
    count += Perft(rules, After(rules, board, move), depth - 1);
  return count;
}

}  // namespace spar::draughts
