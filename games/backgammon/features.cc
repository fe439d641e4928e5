#include "games/backgammon/features.h"

#include <algorithm>
#include <bit>
#include <cmath>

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

// The board as sets of one side's own places.
struct View {
  View(const Side& own, const Side& enemy) : on_bar(own[kBar]) {
    for (int point = 1; point <= kPoints; ++point) {
      checkers |= Places{own[point] > 0} << point;
      made |= Places{own[point] > 1} << point;
      blots |= Places{enemy[Across(point)] == 1} << point;
      closed |= Places{enemy[Across(point)] > 1} << point;
    }
  }

  Places Moved(Places from, int die) const {
    return (from >> die) & kAllPoints & ~closed;
  }

  // The points where a roll could land a checker.
  Places Reach(int a, int b) const {
    const Places bar = on_bar > 0 ? Places{1} << kBar : 0;
    if (a == b) {
      Places reach = Moved(bar, a);
      if (on_bar > 0 && reach == 0) return 0;
      for (int step = on_bar; step < 4; ++step)
        reach |= Moved(checkers | reach, a);
      return reach;
    }
    const auto in_order = [&](int first, int second) {
      const Places half = Moved(on_bar > 0 ? bar : checkers, first);
      if (half == 0 || on_bar > 1) return half;
      return half | Moved(checkers | half, second);
    };
    return in_order(a, b) | in_order(b, a);
  }

  int on_bar;
  Places checkers = 0;
  Places made = 0;
  Places blots = 0;
  Places closed = 0;
};

void EncodeShots(const View& view, std::span<float> inputs) {
  int shots = 0;
  int pips = 0;
  for (int a = 1; a <= 6 && view.blots != 0; ++a) {
    for (int b = 1; b <= a; ++b) {
      const Places hits = view.Reach(a, b) & view.blots;
      const int ways = a == b ? 1 : 2;
      shots += hits != 0 ? ways : 0;
      pips += ways * std::bit_width(hits >> 1);
    }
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
  for (int from = 15; from < kBar; ++from)
    worst = std::min(worst, Escapes(view.closed, from));
  inputs[kWorstEscapes] = worst / kRolls;
  const int shut = std::popcount(view.closed >> Across(kHomePoints));
  inputs[kEntries] = 1 - ((shut * shut) / kRolls);
  int prime = 0;
  for (Places row = view.made >> barrier; row != 0; row &= row >> 1) ++prime;
  inputs[kPrime] = prime / 6.0F;
}

void EncodeSide(const Rules& rules, const Side& own, const Side& enemy,
                std::span<float> inputs) {
  const int rear = Rearmost(own);
  const int barrier = Across(Rearmost(enemy));
  int to_home = 0;
  int in_contact = 0;
  int spare = 0;
  for (int place = 1; place <= kBar; ++place) {
    to_home += own[place] * std::max(place - kHomePoints, 0);
    in_contact += own[place] * std::max(place - barrier, 0);
    spare += place > 3 ? std::max(own[place] - 2, 0) : 0;
  }
  for (int point = 1; point <= kPoints; ++point) {
    std::ranges::copy(kPointInputs[own[point]],
                      &inputs[(point - 1) * kInputsPerPoint]);
  }
  std::ranges::fill(inputs.subspan(kOnBar), 0);
  inputs[kOnBar] = own[kBar] > 0;
  inputs[kMoreOnBar] = std::max(own[kBar] - 1, 0) / 2.0F;
  inputs[kBorneOff] = own[kOff] / float{kCheckers};
  inputs[kGammonSaved] = rules.SavesGammon(own);
  inputs[kPipCount] = Pips(own) / 100.0F;
  inputs[kPipsToHome] = to_home / 50.0F;
  inputs[kPipsInContact] = in_contact / 100.0F;
  inputs[kRear] = rear / float{kBar};
  inputs[kSpareCheckers] = spare / 8.0F;
  if (rear > barrier) EncodeContact(View(own, enemy), rear, barrier, inputs);
}

}  // namespace

void EncodeFeatures(const Rules& rules, const Board& board,
                    std::span<float> inputs) {
  EncodeSide(rules, board.own, board.enemy, inputs.first(kInputsPerSide));
  EncodeSide(rules, board.enemy, board.own,
             inputs.subspan(kInputsPerSide, kInputsPerSide));
  inputs[kContact] = InContact(board);
  const auto own = static_cast<float>(Pips(board.own));
  const auto enemy = static_cast<float>(Pips(board.enemy));
  inputs[kRaceLead] =
      std::clamp((enemy - own + 4) / (2 * std::sqrt(own + enemy)), -2.0F, 2.0F);
}

}  // namespace spar::backgammon
