#include "games/backgammon/plays.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace spar::backgammon {
namespace {

using Places = uint32_t;  // A bit for each place.

constexpr Places Only(int place) { return Places{1} << place; }
constexpr int Highest(Places places) { return std::bit_width(places) - 1; }

// A play under way. The opponent's points stay closed throughout, and its blots
// matter only in telling plays apart.
struct Partial {
  Side checkers;
  Places occupied = 0;
  Move play = kNoPlay;
  int steps = 0;

  Partial With(Step step) const {
    Partial next = *this;
    if (--next.checkers[step.from] == 0) next.occupied ^= Only(step.from);
    ++next.checkers[step.to()];
    next.occupied |= Only(step.to()) & ~Only(kOff);
    next.play = WithStep(play, next.steps++, step);
    return next;
  }
};

class PlayList {
 public:
  PlayList(const Board& board, std::span<Move> room)
      : start_{.checkers = board.own}, room_(room) {
    for (int place = 1; place <= kBar; ++place)
      start_.occupied |= Places{board.own[place] > 0} << place;
    for (int point = 1; point <= kPoints; ++point) {
      open_ |= Places{board.enemy[Across(point)] < 2} << point;
      blots_ |= Places{board.enemy[Across(point)] == 1} << point;
    }
  }

  std::span<Move> OfDoublet(int die) {
    Repeat(start_, die, kBar);
    return room_.first(count_);
  }

  std::span<Move> OfTwoDice(int high, int low) {
    PlayBoth(high, low);
    PlayBoth(low, high);
    for (const int die : {high, low}) {
      if (count_ > 0) break;
      ForEachStep(start_, die, kBar,
                  [&](Step step) { room_[count_++] = WithStep(0, 0, step); });
    }
    if (count_ == 0) room_[count_++] = kNoPlay;
    return room_.first(count_);
  }

  absl::InlinedVector<Step, kCheckers> OfOneDie(int die) const {
    absl::InlinedVector<Step, kCheckers> steps;
    ForEachStep(start_, die, kBar, [&](Step step) { steps.push_back(step); });
    return steps;
  }

 private:
  // Visits the legal steps from `highest` and below. Returns whether any is.
  bool ForEachStep(const Partial& now, int die, int highest, auto visit) const {
    Places from = now.occupied & (open_ << die);
    if (now.checkers[kBar] > 0) {
      from &= Only(kBar);
    } else if (now.occupied != 0 && now.occupied < Only(kHomePoints + 1)) {
      from |= now.occupied & Only(std::min(die, Highest(now.occupied)));
    }
    from &= Only(highest + 1) - 1;
    for (Places left = from; left != 0; left ^= Only(Highest(left)))
      visit(Step{Highest(left), die});
    return from != 0;
  }

  // Taking the steps from the rear forwards gives each position just once.
  void Repeat(const Partial& now, int die, int highest) {
    const auto go_on = [&](Step step) {
      Repeat(now.With(step), die, step.from);
    };
    if (now.steps < 4 && ForEachStep(now, die, highest, go_on)) return;
    if (now.steps < most_steps_) return;
    if (now.steps > std::exchange(most_steps_, now.steps)) count_ = 0;
    room_[count_++] = now.play;
  }

  void PlayBoth(int first_die, int second_die) {
    ForEachStep(start_, first_die, kBar, [&](Step first) {
      const Partial half = start_.With(first);
      ForEachStep(half, second_die, kBar, [&](Step second) {
        const uint64_t key = KeyOf(first, second);
        if (std::count(keys_.begin(), keys_.begin() + count_, key) > 0) return;
        keys_[count_] = key;
        room_[count_++] = WithStep(half.play, 1, second);
      });
    });
  }

  // What two steps change: where checkers left, where they arrived, and the
  // hits.
  uint64_t KeyOf(Step a, Step b) const {
    const uint64_t hits = blots_ & (Only(a.to()) | Only(b.to()));
    std::pair from = {a.from, b.from};
    std::pair to = {a.to(), b.to()};
    if (from.first == to.second) from.first = to.second = kBar + 1;
    if (from.second == to.first) from.second = to.first = kBar + 1;
    const auto both = [](std::pair<int, int> places) -> uint64_t {
      const auto [low, high] = std::minmax(places.first, places.second);
      return (low << 5) | high;
    };
    return (hits << 20) | (both(from) << 10) | both(to);
  }

  Partial start_;
  Places open_ = 0;
  Places blots_ = 0;
  std::span<Move> room_;
  size_t count_ = 0;
  int most_steps_ = 0;
  std::array<uint64_t, 2 * kCheckers*(kCheckers + 1)> keys_;
};

}  // namespace

std::span<Move> ListPlays(const Board& board, Dice dice, std::span<Move> room) {
  PlayList list(board, room);
  const auto [low, high] = std::minmax(dice.first, dice.second);
  return low == high ? list.OfDoublet(low) : list.OfTwoDice(high, low);
}

absl::InlinedVector<Step, kCheckers> ListSteps(const Board& board, int die) {
  return PlayList(board, {}).OfOneDie(die);
}

Board After(Board board, Move play) {
  for (const Step step : StepsOf(play)) {
    --board.own[step.from];
    ++board.own[step.to()];
    if (step.to() != kOff)
      board.enemy[kBar] += std::exchange(board.enemy[Across(step.to())], 0);
  }
  return board;
}

}  // namespace spar::backgammon
