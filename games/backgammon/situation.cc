#include "games/backgammon/situation.h"

#include <algorithm>

#include "base/status.h"

namespace spar::backgammon {

absl::Status CheckSituation(const Situation& situation) {
  const auto [low, high] =
      std::minmax(situation.dice.first, situation.dice.second);
  if ((low != 0 || high != 0) && (low < 1 || high > 6))
    return BadInput("the dice cannot be ", low, " and ", high);
  if (situation.cube < 1)
    return BadInput("the cube cannot be ", situation.cube);
  const int length = situation.match_length;
  const auto [behind, ahead] =
      std::minmax(situation.own_score, situation.enemy_score);
  if (length != 0 && (behind < 0 || ahead >= length)) {
    return BadInput("a match to ", length, " is not played at ", ahead, "-",
                    behind);
  }
  return absl::OkStatus();
}

Position PositionIn(const Situation& situation, Rules rules) {
  const auto to_go = [&](int score) {
    if (situation.match_length == 0) return 0;
    return std::min(((situation.match_length - score - 1) / situation.cube) + 1,
                    kMaxMatchLength);
  };
  const int own = to_go(situation.own_score);
  const int enemy = to_go(situation.enemy_score);
  rules.match_length = std::max(own, enemy);
  Position position(rules, situation.board, Turn::kFirst,
                    {rules.match_length - own, rules.match_length - enemy});
  if (situation.dice != Dice() && position.turn() != Turn::kOver)
    position.Play(MakeRoll(HigherFirst(situation.dice)));
  return position;
}

}  // namespace spar::backgammon
