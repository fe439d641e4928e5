#include "games/go/ladder.h"

namespace spar::go {
namespace {

// Reads one ladder. `prey` is always the whole chain being chased.
template <int Words>
class LadderReader {
 public:
  using Cells = Bitboard<Words>;

  explicit LadderReader(Colour defender)
      : defender_(defender), attacker_(Opponent(defender)) {}

  // Whether the attacker catches the prey by playing on one of its two
  // liberties. Only the ladder's first atari may take a ko, and the defender
  // may then retake it at once.
  bool AtariCatches(const Board<Words>& board, const Cells& prey,
                    const Cells& liberties, int atari) {
    const Cells exit = liberties - Cells::Of(atari);
    if (atari == board.ko() || (board.Liberties(exit) - liberties).count() >= 3)
      return false;
    Board<Words> after = board;
    if (!after.Play(attacker_, atari)) return false;
    const bool first = budget_ == kBudget;
    return (first || after.ko() == Board<Words>::kNoCell) &&
           !Escapes(after, prey);
  }

  // Whether the defender, to move, saves the prey.
  bool Escapes(const Board<Words>& board, const Cells& prey) {
    const Cells liberties = board.Liberties(prey);
    if (liberties.count() > 1 || --budget_ < 0) return true;
    if (DefenceWorks(board, prey, liberties.first())) return true;
    bool escapes = false;
    (Captures(board, prey) - liberties).ForEach([&](int capture) {
      escapes = escapes || DefenceWorks(board, prey, capture);
    });
    return escapes;
  }

 private:
  static constexpr int kBudget = 100 * Words;

  bool DefenceWorks(Board<Words> board, Cells prey, int defence) {
    if (!board.Play(defender_, defence)) return false;
    prey = board.Flood(prey, board.stones(defender_));
    const Cells liberties = board.Liberties(prey);
    if (liberties.count() != 2) return liberties.count() > 2;
    if (DiesInDoubleKo(board, prey, liberties)) return false;
    bool caught = false;
    liberties.ForEach([&](int atari) {
      caught = caught || AtariCatches(board, prey, liberties, atari);
    });
    return !caught;
  }

  // Both liberties are the mouths of kos, and neither connecting nor capturing
  // gains a third. No number of ko threats saves such a chain.
  bool DiesInDoubleKo(const Board<Words>& board, const Cells& prey,
                      const Cells& liberties) const {
    if ((board.Beside(liberties) - board.stones(defender_)).any()) return false;
    bool dies = Captures(board, prey).none();
    liberties.ForEach([&](int mouth) {
      Board<Words> taken = board;
      const Cells joined =
          board.Flood(Cells::Of(mouth), board.stones(defender_));
      dies = dies && taken.Play(attacker_, mouth) &&
             taken.ko() != Board<Words>::kNoCell &&
             (board.Liberties(joined) - joined).count() <= 2;
    });
    return dies;
  }

  // The moves that capture a chain touching the prey.
  Cells Captures(const Board<Words>& board, const Cells& prey) const {
    const Cells& attackers = board.stones(attacker_);
    Cells captures;
    board.ForEachPart(board.Beside(prey) & attackers, attackers,
                      [&](const Cells& chain) {
                        const Cells liberties = board.Liberties(chain);
                        if (liberties.count() == 1) captures |= liberties;
                      });
    return captures;
  }

  Colour defender_;
  Colour attacker_;
  int budget_ = kBudget;  // Turns of the defender left to read.
};

}  // namespace

template <int Words>
bool IsLaddered(const Board<Words>& board, Colour owner,
                const Bitboard<Words>& chain) {
  return !LadderReader<Words>(owner).Escapes(board, chain);
}

template <int Words>
Bitboard<Words> LadderStarts(const Board<Words>& board, Colour owner,
                             const Bitboard<Words>& chain) {
  Bitboard<Words> starts;
  const Bitboard<Words> liberties = board.Liberties(chain);
  liberties.ForEach([&](int atari) {
    if (LadderReader<Words>(owner).AtariCatches(board, chain, liberties, atari))
      starts |= Bitboard<Words>::Of(atari);
  });
  return starts;
}

template bool IsLaddered(const Board<2>&, Colour, const Bitboard<2>&);
template bool IsLaddered(const Board<4>&, Colour, const Bitboard<4>&);
template bool IsLaddered(const Board<6>&, Colour, const Bitboard<6>&);
template Bitboard<2> LadderStarts(const Board<2>&, Colour, const Bitboard<2>&);
template Bitboard<4> LadderStarts(const Board<4>&, Colour, const Bitboard<4>&);
template Bitboard<6> LadderStarts(const Board<6>&, Colour, const Bitboard<6>&);

}  // namespace spar::go
