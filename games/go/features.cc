#include "games/go/features.h"

#include <algorithm>
#include <cmath>

#include "games/go/ladder.h"
#include "games/go/scoring/area.h"

namespace spar::go {
namespace {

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
    if (liberties == 1 && IsLaddered(board, owner, chain))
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
