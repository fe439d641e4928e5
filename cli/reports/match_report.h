#ifndef SPAR_CLI_REPORTS_MATCH_REPORT_H_
#define SPAR_CLI_REPORTS_MATCH_REPORT_H_

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "evaluator/match/standing.h"
#include "rating/elo.h"
#include "rating/joint_ratings.h"

namespace spar::cli {

// All that the reports of a match or a tournament draw on.
struct Scoreboard {
  std::vector<std::string> names;
  uint64_t seed = 0;
  bool for_points = false;    // As in Game.
  bool single_games = false;  // Of those, rather than matches.
  std::optional<evaluator::MatchTest> test = std::nullopt;
  std::vector<evaluator::Standing> standings = {};

  rating::Stopping stopping() const {
    return test ? rating::Stopping::kBySequentialTest
                : rating::Stopping::kInAdvance;
  }
  rating::EloEstimate EstimateOf(const evaluator::Standing& standing) const {
    return rating::EstimateElo(standing.evidence.pairs, stopping());
  }

  // By player, with the first's at 0.
  std::vector<std::optional<rating::Rating>> Ratings() const {
    std::vector<rating::HeadToHead> pairings;
    pairings.reserve(standings.size());
    for (const evaluator::Standing& standing : standings) {
      pairings.push_back({standing.player, standing.opponent,
                          rating::PointsOf(standing.evidence.pairs)});
    }
    std::vector<std::optional<rating::Rating>> ratings =
        rating::JointRatings(static_cast<int>(names.size()), pairings)
            .RelativeTo(0);
    for (std::optional<rating::Rating>& rating : ratings) {
      if (rating) rating->error95 *= rating::WideningFor(stopping());
    }
    return ratings;
  }
};

// "+98 (-10 to +215)".
inline std::string FormatEloInterval(double elo,
                                     const rating::EloInterval& interval) {
  const auto end = [](double value) -> std::string {
    if (std::abs(value) >= rating::kEloLimit)
      return value > 0 ? "+inf" : "-inf";
    return absl::StrFormat("%+d", std::lround(value));
  };
  return absl::StrFormat("%+d (%s to %s)", std::lround(elo), end(interval.low),
                         end(interval.high));
}

// One line: "40 games: +25 =1 -14, 63.8%, Elo +98 (-10 to +215)".
std::string FormatProgress(const Scoreboard& board,
                           const evaluator::Standing& standing);

// A few lines for each two players who have met, and after a tournament its
// cross table.
std::string FormatResults(const Scoreboard& board);

// A row for each player, strongest first: its joint rating, and its points
// against each of the others. Players are numbered as on the command line.
std::string FormatCrossTable(const Scoreboard& board);

// A line of JSON for each two players who have met, and no other.
std::string FormatResultsJson(const Scoreboard& board);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_MATCH_REPORT_H_
