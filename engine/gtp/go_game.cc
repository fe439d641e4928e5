#include "engine/gtp/go_game.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "games/go/scoring/count.h"

namespace spar {

GoGame GoGame::Start(const go::Rules& rules) {
  GoGame game = {.rules = rules,
                 .scoring_known = true,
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

bool GoGame::SomeRulesAllow(Move move) const {
  GoGame loosest = *this;
  loosest.rules.ko = go::Ko::kSimple;
  loosest.rules.suicide = true;
  return loosest.Resumed()->IsLegal(move);
}

bool GoGame::AllRulesAllow(Move move) const {
  GoGame strictest = *this;
  strictest.rules.ko = go::Ko::kPositional;
  strictest.rules.suicide = false;
  return strictest.Resumed()->IsLegal(move);
}

int GoGame::Handicap() const {
  // Later in a game a controller may well leave out a pass.
  constexpr int kTellingPlays = 10;
  if (!set_up.white.empty()) return 0;
  int stones = static_cast<int>(set_up.black.size());
  const auto reply =
      std::ranges::find(plays, go::Colour::kWhite, &Play::colour);
  const auto last = std::ranges::next(reply, kTellingPlays, plays.end());
  if (std::ranges::adjacent_find(reply, last, {}, &Play::colour) == last) {
    for (const Play& play : std::span(plays.begin(), reply))
      stones += play.move != rules.pass() ? 1 : 0;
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
