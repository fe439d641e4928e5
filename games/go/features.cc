#include "games/go/features.h"

#include <algorithm>
#include <cmath>

#include "games/go/scoring/area.h"

namespace spar::go {
namespace {

// A ladder is a capture by ataris alone. As in KataGo, the defender is taken to
// win every single ko, and to escape from a fight that is too long to read.
//
// This reads one ladder. `prey` is always the whole chain being chased.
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

// The ataris that catch a chain with two liberties in a ladder.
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

constexpr PointBits Bit(int plane) { return PointBits{1} << plane; }

template <int Words>
void Mark(const Board<Words>& board, const Bitboard<Words>& cells,
          PointBits planes, std::span<PointBits> points) {
  cells.ForEach([&](int cell) { points[board.PointOf(cell)] |= planes; });
}

template <int Words>
void MarkChains(const Board<Words>& board, Colour owner, Colour mover,
                std::span<PointBits> points) {
  const Bitboard<Words>& stones = board.stones(owner);
  board.ForEachPart(stones, stones, [&](const Bitboard<Words>& chain) {
    PointBits planes = Bit(owner == mover ? kOwnStone : kEnemyStone);
    const int liberties = board.Liberties(chain).count();
    if (liberties <= 3) planes |= Bit(kOneLiberty + liberties - 1);
    if (liberties == 1 && !LadderReader<Words>(owner).Escapes(board, chain))
      planes |= Bit(kLaddered);
    if (liberties == 2) {
      const Bitboard<Words> starts = LadderStarts(board, owner, chain);
      if (starts.any()) planes |= Bit(kLaddered);
      if (owner != mover) Mark(board, starts, Bit(kLadderStart), points);
    }
    Mark(board, chain, planes, points);
  });
}

template <int Words>
void MarkAreas(const Board<Words>& board, Colour mover,
               std::span<PointBits> points) {
  const Colour enemy = Opponent(mover);
  const Bitboard<Words> own_safe = SafeTerritory(board, mover);
  const Bitboard<Words> enemy_safe = SafeTerritory(board, enemy);
  Mark(board, (Area(board, mover) - enemy_safe) | own_safe, Bit(kOwnArea),
       points);
  Mark(board, (Area(board, enemy) - own_safe) | enemy_safe, Bit(kEnemyArea),
       points);
}

// Scores move in steps of two, so half a point of komi matters only next to a
// komi that allows a draw. This triangle wave crosses zero upwards there.
float KomiParity(float komi, int points) {
  const float offset = komi - static_cast<float>(points);
  const float phase = offset - (2 * std::floor(offset / 2));
  if (phase < 0.5F) return phase;
  return phase < 1.5F ? 1 - phase : phase - 2;
}

}  // namespace

Encoding MakeEncoding(int size, Scoring scoring) {
  return {.version = kFeatureVersion,
          .height = size,
          .width = size,
          .planes = kPlaneCount,
          .globals = scoring == Scoring::kArea ? kGlobalCount : kStonesCost + 1,
          .policy_planes = 1,
          .policy_extras = 1,
          .outcomes = 2,
          .has_score = true,
          .has_ownership = true};
}

template <int Words>
void WriteFeatures(const Rules& rules, const Board<Words>& board,
                   const Situation<Words>& situation,
                   std::span<PointBits> points, std::span<float> globals) {
  std::ranges::fill(points, Bit(kOnBoard));
  std::ranges::fill(globals, 0.0F);
  MarkChains(board, Colour::kBlack, situation.mover, points);
  MarkChains(board, Colour::kWhite, situation.mover, points);
  MarkAreas(board, situation.mover, points);
  Mark(board, situation.repeats, Bit(kRepeats), points);

  for (int age = 0; age < std::ssize(situation.recent_moves); ++age) {
    const Move move = situation.recent_moves[age];
    if (move == rules.pass()) {
      // To a network trained on area, a pass threatens to end the game.
      globals[kLastMovePassed + age] = situation.stones_cost ? 0 : 1;
    } else {
      points[move] |= Bit(kLastMove + age);
    }
  }

  const float limit = static_cast<float>(rules.points()) + 20;
  const float komi = std::clamp(
      situation.mover == Colour::kWhite ? situation.komi : -situation.komi,
      -limit, limit);
  globals[kKomi] = komi / kPointsPerScoreUnit;
  if (situation.stones_cost) {
    globals[kStonesCost] = 1;
  } else {
    globals[kKomiParity] = KomiParity(komi, rules.points());
  }
}

template void WriteFeatures(const Rules&, const Board<2>&, const Situation<2>&,
                            std::span<PointBits>, std::span<float>);
template void WriteFeatures(const Rules&, const Board<4>&, const Situation<4>&,
                            std::span<PointBits>, std::span<float>);
template void WriteFeatures(const Rules&, const Board<6>&, const Situation<6>&,
                            std::span<PointBits>, std::span<float>);

}  // namespace spar::go
