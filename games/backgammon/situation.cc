#include "games/backgammon/situation.h"

#include <algorithm>

#include "base/status.h"

namespace spar::backgammon {

absl::Status CheckSituation(const Situation& situation) {
  const auto [low, high] =
      std::minmax(situation.dice.first, situation.dice.second);
  if ((low != 0 || high != 0) && (low < 1 || high > 6))
    return BadInput("the dice cannot be ", low, " and ", high);
  if (situation.cube < 1 || situation.cube > kMaxRecordedCube)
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
  const int length = situation.match_length;
  rules.cube = !situation.cubeless;
  rules.jacoby = rules.cube && situation.jacoby && length == 0;
  rules.match_length = std::min(length, kMaxMatchLength);
  // A longer match keeps the points to go, as far as it can.
  const auto score = [&](int points) {
    return length == 0 ? 0
                       : std::max(points - (length - rules.match_length), 0);
  };
  Standing standing = {
      .score = {score(situation.own_score), score(situation.enemy_score)},
      .cube = {.value = situation.cube}};
  standing.crawford = situation.crawford && std::ranges::max(standing.score) ==
                                                rules.match_length - 1;
  if (situation.owner != Situation::Owner::kNobody) {
    standing.cube.owner = situation.owner == Situation::Owner::kRoller
                              ? Turn::kFirst
                              : Turn::kSecond;
  }
  Position position(rules, situation.board, Turn::kFirst, standing);
  if (position.turn() == Turn::kOver) return position;
  if (situation.dice != Dice()) {
    position.Play(kNoDouble);
    position.Play(MakeRoll(HigherFirst(situation.dice)));
  } else if (situation.doubled) {
    position.Play(kDouble);
  }
  return position;
}

Situation SituationOf(const Position& position) {
  const auto& [score, cube, crawford] = position.standing();
  const int roller = position.roller() == Turn::kFirst ? 0 : 1;
  const bool in_match = position.in_match();
  Situation situation = {.board = position.board(),
                         .dice = position.dice(),
                         .match_length = position.rules().match_length,
                         .own_score = in_match ? score[roller] : 0,
                         .enemy_score = in_match ? score[1 - roller] : 0,
                         .cube = cube.value,
                         .doubled = position.doubled(),
                         .crawford = crawford,
                         .jacoby = position.rules().jacoby,
                         .cubeless = !position.rules().cube};
  if (cube.owner) {
    situation.owner = cube.owner == position.roller()
                          ? Situation::Owner::kRoller
                          : Situation::Owner::kOther;
  }
  return situation;
}

}  // namespace spar::backgammon
