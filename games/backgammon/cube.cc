#include "games/backgammon/cube.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "games/backgammon/features.h"

namespace spar::backgammon {
namespace {

// Each further one moves a take point by a quarter as much as the one before.
constexpr int kRedoublesThatCount = 5;

constexpr int SignOf(Turn side) { return side == Turn::kFirst ? 1 : -1; }

}  // namespace

// The shorter a race, the more each roll swings it. In the last few rolls
// there is hardly another chance to double.
double CubeEfficiency(const Board& board) {
  if (InContact(board)) return kContactEfficiency;
  const double pips = std::min(Pips(board.own), Pips(board.enemy));
  return std::min({pips / 40, 0.55 + (pips / 800), 0.7});
}

CubefulEquity::CubefulEquity(const Stakes& stakes, Payoff payoff,
                             const Outcome& outcome, double efficiency)
    : stakes_(stakes),
      payoff_(payoff),
      outcome_(outcome),
      efficiency_(efficiency) {
  const auto& chances = outcome.chances;
  const double wins = chances[0] + chances[1] + chances[2];
  wins_ = wins / (wins + chances[3] + chances[4] + chances[5]);
}

double CubefulEquity::With(const Cube& cube) const {
  const double dead = Dead(cube, wins_);
  bool live = false;
  for (const Turn side : {Turn::kFirst, Turn::kSecond}) {
    if (!stakes_.MayDouble(side, cube)) continue;
    // A side that would lose the match anyway doubles at its first chance.
    if (stakes_.AwayOf(Other(side)) <= cube.value)
      return Decided(side, cube, dead, Dead(cube.TakenFrom(side), wins_));
    live = true;
  }
  return live ? std::lerp(dead, Live(cube), efficiency_) : dead;
}

double CubefulEquity::BeforeDecision(Turn doubler, const Cube& cube) const {
  return Decided(doubler, cube, With(cube), With(cube.TakenFrom(doubler)));
}

double CubefulEquity::Decided(Turn doubler, const Cube& cube, double no_double,
                              double double_take) const {
  const int sign = SignOf(doubler);
  const double doubled =
      std::min(sign * double_take, sign * payoff_(sign * cube.value));
  return sign * std::max(sign * no_double, doubled);
}

double CubefulEquity::WonBy(Turn side, const Cube& cube) const {
  const int single = SignOf(side) * cube.value;
  double chance = 0;
  double worth = 0;
  for (int points = 1; points <= 3 && stakes_.GammonsCount(cube); ++points) {
    const double share = outcome_.chances[OutcomeOf(SignOf(side) * points)];
    chance += share;
    worth += share * payoff_(points * single);
  }
  return chance > 0 ? worth / chance : payoff_(single);
}

double CubefulEquity::Dead(const Cube& cube, double wins) const {
  return std::lerp(WonBy(Turn::kSecond, cube), WonBy(Turn::kFirst, cube), wins);
}

// Beyond a cash point a side may still play on for the gammon.
double CubefulEquity::Live(const Cube& cube) const {
  Point low = CashPoint(Turn::kSecond, cube, kRedoublesThatCount);
  Point high = CashPoint(Turn::kFirst, cube, kRedoublesThatCount);
  if (wins_ < low.wins) {
    high = std::exchange(low, {0, WonBy(Turn::kSecond, cube)});
  } else if (wins_ > high.wins) {
    low = std::exchange(high, {1, WonBy(Turn::kFirst, cube)});
  }
  return std::lerp(low.equity, high.equity,
                   (wins_ - low.wins) / (high.wins - low.wins));
}

// After a take, the equity runs straight from the taker's own cash point to the
// doubler's sure win. The doubler cashes where that line meets the drop.
CubefulEquity::Point CubefulEquity::CashPoint(Turn side, const Cube& cube,
                                              int redoubles) const {
  const double sure = side == Turn::kFirst ? 1 : 0;
  const Point played_out = {sure, WonBy(side, cube)};
  if (redoubles < 0 || !stakes_.MayDouble(side, cube)) return played_out;
  const Cube taken = cube.TakenFrom(side);
  const Point far = CashPoint(Other(side), taken, redoubles - 1);
  const double cash = payoff_(SignOf(side) * cube.value);
  const double wins = std::lerp(
      far.wins, sure, (cash - far.equity) / (WonBy(side, taken) - far.equity));
  // At some scores its gammons make a side too good before it could cash.
  const bool too_good = SignOf(side) * (Dead(cube, wins) - cash) > 0;
  return too_good ? played_out : Point{wins, cash};
}

}  // namespace spar::backgammon
