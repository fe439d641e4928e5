#include "engine/gtp/go_resignation.h"

#include <algorithm>
#include <utility>

namespace spar::engine {
namespace {

constexpr int kHopelessMoves = 3;
// Plays for each point of the board before anyone resigns, and before White
// does in a handicap game.
constexpr float kEarliestProgress = 0.25F;
constexpr float kEarliestWithHandicap = 0.5F;
constexpr float kCloseDeficit = 2;
// What White hopes to win back for each stone, over a whole game.
constexpr float kPointsPerHandicapStone = 14;

}  // namespace

bool GoResignation::GivesUp(const GoGame& game, const Outcome& expected) {
  const size_t before = std::exchange(plays_, game.plays.size());
  if (plays_ != before + 2) hopeless_moves_ = 0;

  const int given = game.mover == go::Colour::kWhite ? game.Handicap() : 0;
  const float progress =
      static_cast<float>(plays_) / static_cast<float>(game.rules.points());
  const float bearable =
      kCloseDeficit + (kPointsPerHandicapStone * static_cast<float>(given) *
                       std::max(1 - progress, 0.0F));
  const bool hopeless =
      expected.chances[0] < threshold_ && -expected.score > bearable;
  hopeless_moves_ = hopeless ? hopeless_moves_ + 1 : 0;
  return hopeless_moves_ >= kHopelessMoves &&
         progress >= (given > 0 ? kEarliestWithHandicap : kEarliestProgress);
}

}  // namespace spar::engine
