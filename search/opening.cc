#include "search/opening.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace spar::search {
namespace {

// Draws nothing from `random` for a share of 0.
bool Happens(float share, Random& random) {
  return share > 0 && random.Uniform() < share;
}

}  // namespace

Opening Openings::Next(Random& random) {
  // Sekis come in runs, as one game's is likely to arise again.
  constexpr float kLongestRun = 4;
  sekis_allowed_ = std::min(sekis_allowed_ + options_.seki_share, kLongestRun);
  if (Opening again = std::exchange(seki_, {});
      !again.given.empty() && sekis_allowed_ >= 1) {
    --sekis_allowed_;
    const auto third = static_cast<int>(again.given.size() / 3);
    again.length = std::max(third + random.Below(third + 1), again.odds.moves);
    again.given.resize(again.length);
    return again;
  }

  Opening opening = {.odds = DrawOdds(random)};
  if (!game_->StartWith(opening.odds).ok()) opening.odds = {};
  opening.ends_in_blunder = Happens(options_.blunder_share, random);
  // Extra moves are not trained on, as the network cannot see that they are.
  opening.length = opening.odds.moves +
                   (opening.ends_in_blunder
                        ? 1 + random.Below((game_->encoding().points() / 2) + 1)
                        : random.Below(options_.moves + 1));
  return opening;
}

// Many points without an owner are rather the mark of a game cut short.
void Openings::Finish(const State& end, const Odds& odds,
                      std::vector<Move> moves) {
  const Encoding& board = game_->encoding();
  if (options_.seki_share == 0 || !board.has_ownership) return;
  std::vector<int8_t> owners(board.points());
  end.Ownership(owners);
  const auto unowned = std::ranges::count(owners, 0);
  if (unowned > 0 && unowned <= board.points() / 8)
    seki_ = {.odds = odds, .given = std::move(moves)};
}

Odds Openings::DrawOdds(Random& random) const {
  // An extra move is worth about 14 points of Go. People give none for it, and
  // close games teach the most, so the range covers both.
  constexpr float kLeastPoints = -7;
  constexpr float kMostPointsPerMove = 18;
  Odds odds;
  if (options_.points_spread > 0)
    odds.points = options_.points_spread * random.Normal();
  if (Happens(options_.lopsided_share, random)) {
    const float half = static_cast<float>(game_->encoding().points()) / 2;
    odds.points += (random.Below(2) == 0 ? half : -half) *
                   std::exp2(-3 * random.Uniform());
  }
  if (Happens(options_.extra_moves_share, random)) {
    odds.moves = 1 + random.Below(options_.max_extra_moves);
    odds.points += std::lerp(
        kLeastPoints, kMostPointsPerMove * static_cast<float>(odds.moves),
        random.Uniform());
  }
  odds.points = std::round(2 * odds.points) / 2;
  return odds;
}

// A pass is a move that the policy has on no point.
Move DrawBlunder(const Game& game, const State& state, Random& random) {
  std::vector<Move> room(game.max_legal_moves());
  const std::span<Move> moves = state.LegalMoves(room);
  const Encoding& board = game.encoding();
  if (board.policy_extras > 0 && random.Below(2) == 0) {
    for (const Move move : moves) {
      if (state.PolicyIndex(move) >= board.points() * board.policy_planes)
        return move;
    }
  }
  return moves[random.Below(static_cast<int>(moves.size()))];
}

}  // namespace spar::search
