#include "games/backgammon/ruled_out.h"

#include <numeric>

#include "games/backgammon/features.h"

namespace spar::backgammon {
namespace {

// At best every roll is 66, and each of its four steps counts.
constexpr TurnCount FewestTurnsTo(int goal, int more_steps = 0) {
  TurnCount count = {.extra = more_steps, .per_turn = 4};
  for (int place = goal + 1; place <= kBar; ++place)
    count.per_checker[place] = (place - goal + 5) / 6;
  return count;
}

// At worst every roll is 21, and all the other checkers go down to the 1-point
// while one stays at `place`.
constexpr TurnCount MostTurnsToLeave(int place) {
  TurnCount count = {.extra = 2 - place, .per_turn = 3};
  std::iota(count.per_checker.begin() + 1, count.per_checker.end(), 0);
  return count;
}

// Three pips a turn down to the 1-point, and from there two checkers a turn: a
// pip is 2 sixths of a turn, and a checker there 3. A last lone checker needs
// all its 3, so a single sixth never begins another turn.
constexpr TurnCount MostTurnsToFinish() {
  TurnCount count = {.extra = -1, .per_turn = 6};
  for (int place = 1; place <= kBar; ++place)
    count.per_checker[place] = (2 * place) + 1;
  return count;
}

constexpr Journey kEscape = {FewestTurnsTo(Across(kHomePoints) - 1),
                             MostTurnsToLeave(Across(kHomePoints))};
constexpr Journey kComeHome = {FewestTurnsTo(kHomePoints),
                               MostTurnsToLeave(kHomePoints + 1)};
constexpr Journey kBearOneOff = {FewestTurnsTo(kHomePoints, 1),
                                 MostTurnsToLeave(1)};
constexpr Journey kFinish = {FewestTurnsTo(kOff), MostTurnsToFinish()};

struct TurnRange {
  int fewest = 0;
  int most = 0;
};

int TurnsOf(const TurnCount& count, const Side& side) {
  const int sum = std::inner_product(side.begin(), side.end(),
                                     count.per_checker.begin(), count.extra);
  return (sum + count.per_turn - 1) / count.per_turn;
}

TurnRange TurnsFor(const Journey& journey, const Side& side) {
  const int fewest = TurnsOf(journey.fewest, side);
  return {fewest, fewest == 0 ? 0 : TurnsOf(journey.most, side)};
}

// A side in a race.
struct Runner {
  Runner(const Rules& rules, const Side& side)
      : finish(TurnsFor(kFinish, side)) {
    if (rules.SavesGammon(side)) return;
    escape = TurnsFor(kEscape, side);
    save = TurnsFor(JourneysUnder(rules).save, side);
  }

  // Whether, in so many turns, it can be left to lose 1, 2 and 3 points.
  std::array<bool, 3> CanLoseAfter(TurnRange turns) const {
    return {turns.most >= save.fewest && turns.fewest < finish.most,
            turns.most >= escape.fewest && turns.fewest < save.most,
            turns.fewest < escape.most};
  }

  TurnRange escape;
  TurnRange save;
  TurnRange finish;
};

}  // namespace

const Journeys& JourneysUnder(const Rules& rules) {
  static constexpr Journeys kModern = {kEscape, kBearOneOff, kFinish};
  static constexpr Journeys kBook = {kEscape, kComeHome, kFinish};
  return rules.book ? kBook : kModern;
}

OutcomeSet RuledOutAt(const Rules& rules, const Board& board) {
  OutcomeSet ruled_out;
  if (InContact(board)) {
    // By the book's rules, a checker that is hit can lose the gammon again.
    for (const int points : {2, 3}) {
      ruled_out[OutcomeOf(points)] = !rules.book && board.enemy[kOff] > 0;
      ruled_out[OutcomeOf(-points)] = !rules.book && board.own[kOff] > 0;
    }
    return ruled_out;
  }
  const Runner own(rules, board.own);
  const Runner enemy(rules, board.enemy);
  const auto wins =
      enemy.CanLoseAfter({own.finish.fewest - 1, own.finish.most - 1});
  const auto losses = own.CanLoseAfter(enemy.finish);
  for (int points = 1; points <= 3; ++points) {
    ruled_out[OutcomeOf(points)] = !wins[points - 1];
    ruled_out[OutcomeOf(-points)] = !losses[points - 1];
  }
  return ruled_out;
}

}  // namespace spar::backgammon
