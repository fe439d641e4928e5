#include "games/backgammon/features.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace spar::backgammon {
namespace {

using Places = uint32_t;  // A bit for each place.

constexpr Places kAllPoints = (Places{1} << kBar) - 2;
constexpr float kRolls = 36;
constexpr int kLongestRoll = 12;  // Counting a doublet as two dice.

constexpr auto kPointInputs = [] {
  std::array<std::array<float, kInputsPerPoint>, kCheckers + 1> inputs = {};
  for (int checkers = 1; checkers <= kCheckers; ++checkers) {
    inputs[checkers] = {1, checkers >= 2 ? 1.0F : 0, checkers >= 3 ? 1.0F : 0,
                        static_cast<float>(std::max(checkers - 3, 0)) / 2};
  }
  return inputs;
}();

// The rolls whose two dice a checker can play, by which of the points ahead of
// it are closed. The nearest is the highest bit.
const auto kEscapeTable = [] {
  std::array<uint8_t, 1 << kLongestRoll> table = {};
  for (size_t closed = 0; closed < table.size(); ++closed) {
    const auto open = [&](int pips) {
      return ((closed >> (kLongestRoll - pips)) & 1) == 0;
    };
    for (int a = 1; a <= 6; ++a) {
      for (int b = 1; b <= 6; ++b)
        table[closed] += (open(a) || open(b)) && open(a + b) ? 1 : 0;
    }
  }
  return table;
}();

int Escapes(Places closed, int from) {
  return kEscapeTable[((uint64_t{closed} << kLongestRoll) >> from) %
                      kEscapeTable.size()];
}

// One side's points, by how many of its checkers they hold.
struct Occupancy {
  // Each eight points are the bytes of a word.
  explicit Occupancy(const Side& side) {
    constexpr uint64_t kOnes = 0x0101010101010101;
    for (int first = 1; first <= kPoints; first += 8) {
      uint64_t counts = 0;
      std::memcpy(&counts, &side[first], sizeof counts);
      const auto at_least = [&](int checkers) {
        const uint64_t flags =
            ((counts + ((128 - checkers) * kOnes)) >> 7) & kOnes;
        return static_cast<Places>((flags * 0x0102040810204080) >> 56) << first;
      };
      held |= at_least(1);
      made |= at_least(2);
    }
  }

  Places held = 0;
  Places made = 0;
};

// The same points by the other side's numbers.
Places Mirrored(Places places) {
  places = __builtin_bswap32(places);
  places = ((places >> 4) & 0x0f0f0f0f) | ((places & 0x0f0f0f0f) << 4);
  places = ((places >> 2) & 0x33333333) | ((places & 0x33333333) << 2);
  places = ((places >> 1) & 0x55555555) | ((places & 0x55555555) << 1);
  return places >> (31 - kBar);
}

// The board as sets of one side's own places.
struct View {
  View(int on_bar, const Occupancy& own, const Occupancy& enemy)
      : on_bar(on_bar),
        checkers(own.held),
        made(own.made),
        blots(Mirrored(enemy.held & ~enemy.made)),
        closed(Mirrored(enemy.made)) {}

  Places Moved(Places from, int die) const {
    return (from >> die) & kAllPoints & ~closed;
  }

  // The points where a roll's first die could land a checker.
  Places FirstSteps(int die) const {
    return Moved(on_bar > 0 ? Places{1} << kBar : checkers, die);
  }

  // The same for both dice in this order, given that for the first.
  Places Reach(Places first_steps, int second_die) const {
    if (first_steps == 0 || on_bar > 1) return first_steps;
    return first_steps | Moved(checkers | first_steps, second_die);
  }

  Places ReachOfDoublet(Places first_steps, int die) const {
    Places reach = first_steps;
    for (int step = std::max(on_bar, 1); step < 4 && first_steps != 0; ++step)
      reach |= Moved(checkers | reach, die);
    return reach;
  }

  int on_bar;
  Places checkers;
  Places made;
  Places blots;
  Places closed;
};

void EncodeShots(const View& view, std::span<float> inputs) {
  if (view.blots == 0) return;
  int shots = 0;
  int pips = 0;
  const auto count = [&](Places reach, int ways) {
    const Places hits = reach & view.blots;
    shots += hits != 0 ? ways : 0;
    pips += ways * (std::bit_width(hits | 1) - 1);
  };
  std::array<Places, 7> steps = {};
#pragma GCC unroll 6
  for (int a = 1; a <= 6; ++a) {
    steps[a] = view.FirstSteps(a);
    count(view.ReachOfDoublet(steps[a], a), 1);
#pragma GCC unroll 5
    for (int b = 1; b < a; ++b)
      count(view.Reach(steps[a], b) | view.Reach(steps[b], a), 2);
  }
  inputs[kShots] = shots / kRolls;
  inputs[kShotPips] = pips / (8 * kRolls);
}

// `barrier` is where the opponent's last checker stands, by this side's
// numbers.
void EncodeContact(const View& view, int rear, int barrier,
                   std::span<float> inputs) {
  EncodeShots(view, inputs);
  const Places anchors = view.made >> 18 << 18;
  if (anchors != 0) inputs[kAnchor] = Across(std::countr_zero(anchors)) / 7.0F;
  inputs[kEscapes] = Escapes(view.closed, rear) / kRolls;
  int worst = Escapes(view.closed, kBar);
#pragma GCC unroll 10
  for (int from = 15; from < kBar; ++from)
    worst = std::min(worst, Escapes(view.closed, from));
  inputs[kWorstEscapes] = worst / kRolls;
  const int shut = std::popcount(view.closed >> Across(kHomePoints));
  inputs[kEntries] = 1 - ((shut * shut) / kRolls);
  int prime = 0;
  for (Places row = view.made >> barrier; row != 0; row &= row >> 1) ++prime;
  inputs[kPrime] = prime / 6.0F;
}

// What is counted over one side's checkers, in one pass.
struct Counts {
  explicit Counts(const Side& side) : points(side) {
    rear = side[kBar] > 0 ? kBar : std::bit_width(points.held >> 1);
    int behind = 0;
    int pips = 0;
#pragma GCC unroll 25
    for (int place = kBar; place > 0; --place) {
      pips_to[place] = static_cast<int16_t>(pips);
      pips += behind += side[place];
      if (place == 4) above_three = behind;
    }
    pips_to[kOff] = static_cast<int16_t>(pips);
  }

  Occupancy points;
  int rear = 0;
  int above_three = 0;
  // To bring every checker to a place, or past it.
  std::array<int16_t, kBar + 1> pips_to;
};

void EncodeSide(const Rules& rules, const Side& side, const Counts& own,
                const Counts& enemy, std::span<float> inputs) {
#pragma GCC unroll 24
  for (int point = 1; point <= kPoints; ++point) {
    std::memcpy(&inputs[(point - 1) * kInputsPerPoint],
                &kPointInputs[side[point]], sizeof kPointInputs[0]);
  }
  const int barrier = Across(enemy.rear);
  const int spare = own.above_three - std::popcount(own.points.held >> 4) -
                    std::popcount(own.points.made >> 4) -
                    std::min<int>(side[kBar], 2);
  std::fill_n(&inputs[kOnBar], kInputsPerSide - kOnBar, 0);
  inputs[kOnBar] = side[kBar] > 0;
  inputs[kMoreOnBar] = std::max(side[kBar] - 1, 0) / 2.0F;
  inputs[kBorneOff] = side[kOff] / float{kCheckers};
  inputs[kGammonSaved] = rules.SavesGammon(side);
  inputs[kPipCount] = own.pips_to[kOff] / 100.0F;
  inputs[kPipsToHome] = own.pips_to[kHomePoints] / 50.0F;
  inputs[kPipsInContact] = own.pips_to[barrier] / 100.0F;
  inputs[kRear] = own.rear / float{kBar};
  inputs[kSpareCheckers] = spare / 8.0F;
  if (own.rear > barrier) {
    EncodeContact(View(side[kBar], own.points, enemy.points), own.rear, barrier,
                  inputs);
  }
}

}  // namespace

void EncodeFeatures(const Rules& rules, const Board& board,
                    std::span<float> inputs) {
  const Counts roller(board.own);
  const Counts other(board.enemy);
  EncodeSide(rules, board.own, roller, other, inputs.first(kInputsPerSide));
  EncodeSide(rules, board.enemy, other, roller,
             inputs.subspan(kInputsPerSide, kInputsPerSide));
  inputs[kContact] = roller.rear > Across(other.rear);
  const float own = roller.pips_to[kOff];
  const float enemy = other.pips_to[kOff];
  inputs[kRaceLead] =
      std::clamp((enemy - own + 4) / (2 * std::sqrt(own + enemy)), -2.0F, 2.0F);
}

}  // namespace spar::backgammon
