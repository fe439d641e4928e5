#include "games/draughts/moves.h"

#include <algorithm>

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
Squares Slide(Squares set, int step, Squares empty) {
  Squares reached = 0;
  while ((set = Shift(set, step) & empty) != 0) reached |= set;
  return reached;
}

// Where the moves that go this way without capturing end. No two share an end.
[[gnu::always_inline]] inline Squares QuietEnds(const Rules& rules,
                                                const Board& board, int step) {
  const Squares empty = Empty(rules, board);
  const Squares ends = Shift(Steppers(board, step), step) & empty;
  if (!rules.flying) return ends;
  return ends | Slide(board.own() & board.kings, step, empty);
}

// The mover's pieces that can begin a capture.
Squares Capturers(const Rules& rules, const Board& board) {
  const Squares empty = Empty(rules, board);
  const Squares flyers = rules.flying ? board.own() & board.kings : 0;
  Squares capturers = 0;
  ForEachStep([&](int step) {
    const Squares victims = Shift(empty, -step) & board.enemy();
    capturers |= Shift(victims, -step) &
                 (rules.flying ? board.own() : Steppers(board, step));
    if (flyers != 0)
      capturers |= Shift(Slide(victims, -step, empty), -step) & flyers;
  });
  return capturers;
}

// Follows each capture to its end. Its victims stay on the board until then, so
// they block the way, and none is jumped twice.
class CaptureList {
 public:
  CaptureList(const Rules& rules, const Board& board, std::span<Move> room)
      : rules_(rules), board_(board), room_(room) {}

  void AddThoseFrom(Square from) {
    from_ = from;
    king_ = Has(board_.kings, from);
    empty_ = Empty(rules_, board_) | Only(from);
    Continue(Only(from), 0);
  }

  std::span<Move> moves() const { return room_.first(count_); }

 private:
  void Continue(Squares at, Squares captured) {
    const bool flies = king_ && rules_.flying;
    bool goes_on = false;
    ForEachStep([&](int step) {
      if (!king_ && !rules_.flying && !IsForward(board_.to_move, step)) return;
      Squares victim = Shift(at, step);
      while (flies && (victim & empty_) != 0) victim = Shift(victim, step);
      if ((victim & board_.enemy() & ~captured) == 0) return;
      for (Squares landing = Shift(victim, step); (landing & empty_) != 0;
           landing = flies ? Shift(landing, step) : 0) {
        goes_on = true;
        Continue(landing, captured | victim);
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
  bool king_ = false;
  Squares empty_ = 0;
};

std::span<Move> ListCaptures(const Rules& rules, const Board& board,
                             Squares capturers, std::span<Move> room) {
  CaptureList captures(rules, board, room);
  ForEach(capturers, [&](Square from) { captures.AddThoseFrom(from); });
  return captures.moves();
}

int CountMoves(const Rules& rules, const Board& board) {
  if (const Squares capturers = Capturers(rules, board); capturers != 0) {
    MoveBuffer room;
    return static_cast<int>(ListCaptures(rules, board, capturers, room).size());
  }
  int count = 0;
  ForEachStep([&](int step) { count += Count(QuietEnds(rules, board, step)); });
  return count;
}

}  // namespace

std::span<Move> ListMoves(const Rules& rules, const Board& board,
                          std::span<Move> room) {
  if (const Squares capturers = Capturers(rules, board); capturers != 0)
    return ListCaptures(rules, board, capturers, room);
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

bool CanCapture(const Rules& rules, const Board& board) {
  return Capturers(rules, board) != 0;
}

bool CanMove(const Rules& rules, const Board& board) {
  Squares ends = 0;
  ForEachStep([&](int step) { ends |= Shift(Steppers(board, step), step); });
  return (ends & Empty(rules, board)) != 0 || CanCapture(rules, board);
}

uint64_t Perft(const Rules& rules, const Board& board, int depth) {
  if (depth <= 1) return depth == 0 ? 1 : CountMoves(rules, board);
  MoveBuffer room;
  uint64_t count = 0;
  for (const Move move : ListMoves(rules, board, room))
    count += Perft(rules, After(rules, board, move), depth - 1);
  return count;
}

}  // namespace spar::draughts
