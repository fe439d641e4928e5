#ifndef SPAR_GAMES_GO_SUPERKO_H_
#define SPAR_GAMES_GO_SUPERKO_H_

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include "games/go/bitboard.h"
#include "games/go/board.h"
#include "games/go/rules.h"

namespace spar::go {

// The positions that a game has passed through, and the moves that are banned
// for repeating one or for being suicide.
template <int Words>
class Superko {
 public:
  using Cells = Bitboard<Words>;

  struct Bans {
    Cells suicides;
    Cells repeats;
  };

  // A whole game can then be added, or assigned, without allocating.
  explicit Superko(const Rules& rules)
      : ko_(rules.ko), suicide_(rules.suicide) {
    hashes_.reserve(rules.max_length() + 1);
  }

  void Add(const Board<Words>& board, Colour mover) {
    const uint64_t hash = Hash(board, mover);
    hashes_.push_back(hash);
    filter_[hash % kFilterBits] = true;
    for (const Colour colour : {Colour::kBlack, Colour::kWhite})
      ever_held_[static_cast<int>(colour)] |= board.stones(colour);
  }

  // `candidates` must be empty points.
  Bans BansAmong(const Cells& candidates, const Board<Words>& board,
                 Colour mover) const {
    Bans bans;
    candidates.ForEach([&](int cell) {
      Board<Words> after = board;
      if (!after.Play(mover, cell)) {
        if (!suicide_ ||
            (board.Beside(Cells::Of(cell)) & board.stones(mover)).none()) {
          bans.suicides |= Cells::Of(cell);
          return;
        }
        after.TakeOff(after.Chain(mover, cell));
      }
      if (ko_ == Ko::kSimple ? cell == board.ko()
                             : Seen(Hash(after, Opponent(mover))))
        bans.repeats |= Cells::Of(cell);
    });
    return bans;
  }

  Cells LegalCells(const Board<Words>& board, Colour mover) const {
    const Bans bans =
        BansAmong(Enclosed(board) | MightRepeat(board, mover), board, mover);
    return board.empty() - bans.suicides - bans.repeats;
  }

  Cells Repeats(const Board<Words>& board, Colour mover) const {
    return BansAmong(MightRepeat(board, mover), board, mover).repeats;
  }

 private:
  static constexpr int kFilterBits = 2048;

  static Cells Enclosed(const Board<Words>& board) {
    return board.empty() - board.Beside(board.empty());
  }

  // A stone that stays can only repeat a position where its side has had one.
  Cells MightRepeat(const Board<Words>& board, Colour mover) const {
    const Cells held = board.empty() & ever_held_[static_cast<int>(mover)];
    return suicide_ ? held | Enclosed(board) : held;
  }

  uint64_t Hash(const Board<Words>& board, Colour mover) const {
    return board.Hash() +
           (ko_ == Ko::kSituational ? static_cast<uint64_t>(mover) : 0);
  }

  bool Seen(uint64_t hash) const {
    return filter_[hash % kFilterBits] &&
           std::ranges::find(hashes_, hash) != hashes_.end();
  }

  Ko ko_;
  bool suicide_;
  std::array<Cells, 2> ever_held_;  // By colour.
  std::vector<uint64_t> hashes_;
  std::bitset<kFilterBits> filter_;  // Spares most look-ups the search.
};

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_SUPERKO_H_
