#include "cli/match_report.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "nlohmann/json.hpp"
#include "rating/elo.h"
#include "rating/joint_fit.h"

namespace spar {

std::string FormatProgress(const Standing& standing) {
  const MatchTally& tally = standing.tally;
  if (Total(tally.games) == 0) return "0 games";
  const EloEstimate estimate = EstimateElo(tally.pairs);
  std::string line = absl::StrFormat(
      "%d games: +%d =%d -%d, %.1f%%, Elo %+d ± %.0f", Total(tally.games),
      tally.wins(), tally.draws(), tally.losses(), 100 * estimate.score,
      std::lround(estimate.elo), estimate.elo_error95);
  if (standing.for_points) {
    absl::StrAppendFormat(&line, ", %+.3f ± %.3f points per game",
                          tally.PerRound(tally.points.mean()),
                          tally.PerRound(tally.points.error95()));
  }
  if (standing.sprt) {
    absl::StrAppendFormat(&line, ", LLR %.2f",
                          LogLikelihoodRatio(*standing.sprt, tally.pairs));
  }
  if (tally.forfeits > 0)
    absl::StrAppend(&line, ", ", tally.forfeits, " forfeited");
  return line;
}

std::string FormatStanding(const Standing& standing,
                           std::span<const std::string> names) {
  const PairCounts& pairs = standing.tally.pairs;
  std::string text = absl::StrFormat(
      "%s against %s\n  %s\n  likelihood of superiority %.1f%%, seed %d\n",
      names[standing.player], names[standing.opponent],
      FormatProgress(standing), 100 * EstimateElo(pairs).superiority,
      standing.seed);
  if (const MatchTally& tally = standing.tally;
      tally.points.sum != tally.raw_points.sum) {
    absl::StrAppendFormat(&text,
                          "  with luck left in, %+.3f ± %.3f points per game\n",
                          tally.PerRound(tally.raw_points.mean()),
                          tally.PerRound(tally.raw_points.error95()));
  }
  if (const std::optional<Sprt>& sprt = standing.sprt) {
    const SprtBounds bounds = BoundsOf(*sprt);
    absl::StrAppendFormat(
        &text, "  SPRT of %g against %g Elo, with bounds %.2f and %.2f: %s\n",
        sprt->elo0, sprt->elo1, bounds.lower, bounds.upper,
        VerdictName(Judge(*sprt, pairs)));
  }
  return text;
}

std::string FormatStandingJson(const Standing& standing,
                               std::span<const std::string> names) {
  using Json = nlohmann::ordered_json;
  const MatchTally& tally = standing.tally;
  const EloEstimate estimate = EstimateElo(tally.pairs);
  Json json = {
      {"players",
       Json::array({names[standing.player], names[standing.opponent]})},
      {"games", Total(tally.games)},
      {"wins", tally.wins()},
      {"draws", tally.draws()},
      {"losses", tally.losses()},
      {"score", estimate.score},
      {"elo", estimate.elo},
      {"elo_error95", estimate.elo_error95},
      {"forfeits", tally.forfeits},
      {"pairs", tally.pairs},
      {"seed", standing.seed},
  };
  if (standing.for_points) {
    json["points_per_game"] = tally.PerRound(tally.points.mean());
    json["points_error95"] = tally.PerRound(tally.points.error95());
    json["raw_points_per_game"] = tally.PerRound(tally.raw_points.mean());
    json["raw_points_error95"] = tally.PerRound(tally.raw_points.error95());
    json["rounds"] = tally.rounds;
  }
  if (standing.sprt) {
    json["llr"] = LogLikelihoodRatio(*standing.sprt, tally.pairs);
    json["verdict"] = VerdictName(Judge(*standing.sprt, tally.pairs));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string FormatRatings(std::span<const Standing> standings,
                          std::span<const std::string> names) {
  std::vector<Encounter> encounters;
  for (const Standing& standing : standings) {
    const auto games = static_cast<double>(Total(standing.tally.games));
    encounters.push_back({standing.player, standing.opponent, games,
                          games * EstimateElo(standing.tally.games).score});
  }
  const std::vector<double> ratings =
      FitRatings(static_cast<int>(names.size()), encounters);
  std::vector<int> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return -ratings[i]; });

  std::string table = "\n   Elo  Player\n";
  for (const int i : order) {
    absl::StrAppendFormat(&table, "%+6d  %s\n", std::lround(ratings[i]),
                          names[i]);
  }
  return table;
}

}  // namespace spar
