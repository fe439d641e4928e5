#ifndef SPAR_CLI_REPORTS_SCOREBOARD_H_
#define SPAR_CLI_REPORTS_SCOREBOARD_H_

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "evaluator/match/standing.h"
#include "rating/elo.h"
#include "rating/joint_ratings.h"

namespace spar {

// All that the reports of a match or a tournament draw on.
struct Scoreboard {
  std::vector<std::string> names;
  uint64_t seed = 0;
  bool for_points = false;    // As in Game.
  bool single_games = false;  // Of those, rather than matches.
  std::optional<MatchTest> test = std::nullopt;
  std::vector<Standing> standings = {};

  Stopping stopping() const {
    return test ? Stopping::kBySequentialTest : Stopping::kInAdvance;
  }
  EloEstimate EstimateOf(const Standing& standing) const {
    return EstimateElo(standing.evidence.pairs, stopping());
  }

  // By player, with the first's at 0.
  std::vector<std::optional<Rating>> Ratings() const {
    std::vector<HeadToHead> pairings;
    pairings.reserve(standings.size());
    for (const Standing& standing : standings) {
      pairings.push_back({standing.player, standing.opponent,
                          PointsOf(standing.evidence.pairs)});
    }
    std::vector<std::optional<Rating>> ratings =
        JointRatings(static_cast<int>(names.size()), pairings).RelativeTo(0);
    for (std::optional<Rating>& rating : ratings) {
      if (rating) rating->error95 *= WideningFor(stopping());
    }
    return ratings;
  }
};

// "+98 (-10 to +215)".
inline std::string FormatEloInterval(double elo, const EloInterval& interval) {
  const auto end = [](double value) -> std::string {
    if (std::abs(value) >= kEloLimit) return value > 0 ? "+inf" : "-inf";
    return absl::StrFormat("%+d", std::lround(value));
  };
  return absl::StrFormat("%+d (%s to %s)", std::lround(elo), end(interval.low),
                         end(interval.high));
}

}  // namespace spar

#endif  // SPAR_CLI_REPORTS_SCOREBOARD_H_
