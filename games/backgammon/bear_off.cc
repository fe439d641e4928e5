#include "games/backgammon/bear_off.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <numeric>
#include <vector>

#include "absl/base/no_destructor.h"
#include "games/backgammon/features.h"

namespace spar::backgammon {
namespace {

// Checkers on the points 1 to 6, from index 1.
using Home = std::array<uint8_t, kHomePoints + 1>;
// The chance of needing each number of rolls. With 21 every time, 30 will do.
using RollCounts = std::array<float, 32>;

// The ways to have fewer than `checkers` on `points` points.
constexpr auto kWaysBelow = [] {
  std::array<std::array<int, kCheckers + 2>, kHomePoints + 1> ways = {};
  std::fill(ways[0].begin() + 1, ways[0].end(), 1);
  for (int points = 1; points <= kHomePoints; ++points) {
    std::partial_sum(ways[points - 1].begin(), ways[points - 1].end(),
                     ways[points].begin());
  }
  return ways;
}();

constexpr int kHomes = kWaysBelow[kHomePoints][kCheckers + 1];
// Those with no checker off come last.
constexpr int kFirstFullHome = kWaysBelow[kHomePoints][kCheckers];

// Every step leads to a lower rank, and the empty home has 0.
int RankOf(const auto& side) {
  int rank = 0;
  int checkers = 0;
  for (int points = 1; points <= kHomePoints; ++points)
    rank += kWaysBelow[points][checkers += side[kHomePoints + 1 - points]];
  return rank;
}

Home HomeOfRank(int rank) {
  Home home = {};
  int checkers = kCheckers;
  for (int points = kHomePoints; points >= 1; --points) {
    int behind = checkers;
    while (kWaysBelow[points][behind] > rank) --behind;
    rank -= kWaysBelow[points][behind];
    home[kHomePoints - points] = checkers - behind;
    checkers = behind;
  }
  home[kHomePoints] = checkers;
  return home;
}

// The ranks to which one die can lead.
absl::InlinedVector<int, kHomePoints> AfterDie(const Home& home, int die) {
  absl::InlinedVector<int, kHomePoints> ranks;
  for (int from = kHomePoints; from >= 1; --from) {
    if (home[from] == 0 || (from < die && !ranks.empty())) continue;
    Home after = home;
    --after[from];
    ++after[Step{from, die}.to()];
    ranks.push_back(RankOf(after));
  }
  return ranks;
}

// The rolls that it takes to reach a home of a rank below `first`.
class RollsToReach {
 public:
  explicit RollsToReach(int first) : goal_(first - 1), counts_(kHomes - goal_) {
    counts_[0][0] = 1;
    std::vector<float> means(counts_.size());
    // For each die, the best place to be after one to three steps of it.
    using Best = std::array<std::array<uint16_t, 3>, 7>;
    std::vector<Best> best(counts_.size());
    for (int at = 1; at < std::ssize(counts_); ++at) {
      const Home home = HomeOfRank(goal_ + at);
      std::array<absl::InlinedVector<int, kHomePoints>, 7> after;
      for (int die = 1; die <= 6; ++die) after[die] = AfterDie(home, die);
      const auto better = [&](int a, int b) {
        return means[b] < means[a] ? b : a;
      };
      // After one step of the first die and so many of the second.
      const auto best_after = [&](int first_die, int second_die, int steps) {
        int found = -1;
        for (const int rank : after[first_die]) {
          int place = PlaceOf(rank);
          if (steps > 0) place = best[place][second_die][steps - 1];
          found = found < 0 ? place : better(found, place);
        }
        return found;
      };
      RollCounts counts = {};
      const auto add = [&](int place, float chance) {
        means[at] += chance * (1 + means[place]);
        for (size_t rolls = 1; rolls < counts.size(); ++rolls)
          counts[rolls] += chance * counts_[place][rolls - 1];
      };
      for (int a = 1; a <= 6; ++a) {
        for (int steps = 0; steps < 3; ++steps)
          best[at][a][steps] = best_after(a, a, steps);
        add(best_after(a, a, 3), 1.0F / 36);
        for (int b = 1; b < a; ++b)
          add(better(best_after(a, b, 1), best_after(b, a, 1)), 2.0F / 36);
      }
      counts_[at] = counts;
    }
  }

  const RollCounts& Of(const Side& side) const {
    return counts_[PlaceOf(RankOf(side))];
  }

 private:
  // All the homes that are there already share the first place.
  int PlaceOf(int rank) const { return std::max(rank - goal_, 0); }

  int goal_;
  std::vector<RollCounts> counts_;
};

// The chance that `slow` needs at least `lead` rolls more than `fast`.
float ChanceOfLead(const RollCounts& fast, const RollCounts& slow, int lead) {
  float chance = 0;
  float as_slow = 0;
  for (int rolls = static_cast<int>(slow.size()) - 1; rolls >= lead; --rolls) {
    as_slow += slow[rolls];
    chance += fast[rolls - lead] * as_slow;
  }
  return chance;
}

class BearOffs final : public EndgameTables {
 public:
  Sizes sizes() const override { return {}; }

  absl::Status Open(const TableJob& /*job*/) override {
    std::call_once(built_, [this] {
      all_off_.emplace(1);
      first_off_.emplace(kFirstFullHome);
      open_ = true;
    });
    return absl::OkStatus();
  }

  std::optional<Outcome> Find(const Rules& rules, const Board& board) const {
    if (!open_ || !IsHome(board.own) || !IsHome(board.enemy))
      return std::nullopt;
    Outcome outcome;
    float total = 0;
    // The side on roll wins a race of equal rolls.
    const auto add_wins = [&](const Side& winner, const Side& loser, int sign) {
      const RollCounts& rolls = all_off_->Of(winner);
      const int lead = sign > 0 ? 0 : 1;
      const float wins = ChanceOfLead(rolls, all_off_->Of(loser), lead);
      const float gammons =
          rules.SavesGammon(loser)
              ? 0
              : std::min(wins,
                         ChanceOfLead(rolls, first_off_->Of(loser), lead));
      outcome.chances[OutcomeOf(sign)] = wins - gammons;
      outcome.chances[OutcomeOf(2 * sign)] = gammons;
      total += wins;
    };
    add_wins(board.own, board.enemy, 1);
    add_wins(board.enemy, board.own, -1);
    for (float& chance : outcome.chances) chance /= total;
    return outcome;
  }

 private:
  static bool IsHome(const Side& side) {
    return std::reduce(side.begin(), side.begin() + kHomePoints + 1, 0) ==
           kCheckers;
  }

  std::once_flag built_;
  std::optional<RollsToReach> all_off_;
  std::optional<RollsToReach> first_off_;
  std::atomic<bool> open_ = false;
};

BearOffs& TheBearOffs() {
  static absl::NoDestructor<BearOffs> table;
  return *table;
}

}  // namespace

EndgameTables& BearOffTable() { return TheBearOffs(); }

std::optional<Outcome> BearOffOutcome(const Rules& rules, const Board& board) {
  return TheBearOffs().Find(rules, board);
}

}  // namespace spar::backgammon
