#include "engine/go_game.h"

#include <algorithm>

#include "games/go/count.h"

namespace spar {

GoGame GoGame::Start(const go::Rules& rules) {
  GoGame game = {.rules = rules,
                 .set_up = go::SetUpOf(*go::Position::Start(rules))};
  game.rules.handicap = 0;
  game.rules.placement = go::Placement::kFixed;
  game.mover = game.set_up.mover;
  return game;
}

std::unique_ptr<go::Position> GoGame::Replay() const {
  std::unique_ptr<go::Position> position =
      *go::Position::Start(CountingRules(), set_up);
  for (const auto& [colour, move] : plays) {
    position->Resume(colour);
    position->Play(move);
  }
  return position;
}

std::unique_ptr<go::Position> GoGame::Resumed() const {
  std::unique_ptr<go::Position> position = Replay();
  position->Resume(mover);
  return position;
}

int GoGame::Handicap() const {
  if (!set_up.white.empty()) return 0;
  int stones = static_cast<int>(set_up.black.size());
  for (const auto& [colour, move] : plays) {
    if (colour == go::Colour::kWhite) break;
    if (move != rules.pass()) ++stones;
  }
  return stones >= 2 ? stones : 0;
}

go::Rules GoGame::CountingRules() const {
  go::Rules counting = rules;
  if (rules.scoring == go::Scoring::kArea)
    counting.komi += static_cast<float>(go::BonusPoints(bonus, Handicap()));
  return counting;
}

void GoGame::Add(go::Colour colour, Move move) {
  plays.push_back({colour, move});
  mover = go::Opponent(colour);
}

void GoGame::Clear() {
  set_up = {};
  plays.clear();
  mover = go::Colour::kBlack;
}

}  // namespace spar
