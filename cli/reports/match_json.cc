#include "cli/reports/match_json.h"

#include <array>
#include <span>

#include "nlohmann/json.hpp"

namespace spar::cli {
namespace {

using MatchJson = nlohmann::ordered_json;

MatchJson JsonOfForfeits(const evaluator::ForfeitCounts& counts) {
  MatchJson json = MatchJson::object();
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0)
      json[std::string(engine::kForfeitReasonNames[i])] = counts[i];
  }
  return json;
}

MatchJson JsonOfStanding(const Scoreboard& board,
                         const evaluator::Standing& standing) {
  const evaluator::MatchTally& all = standing.all;
  const rating::EloEstimate estimate = board.EstimateOf(standing);
  const auto ends = [](const rating::EloInterval& interval) {
    return std::array{interval.low, interval.high};
  };
  const auto& [own, other] = standing.forfeits;
  return {
      {"players", MatchJson::array({board.names[standing.player],
                                    board.names[standing.opponent]})},
      {"games", rating::Total(all.games)},
      {"wins", all.wins()},
      {"draws", all.draws()},
      {"losses", all.losses()},
      {"score", all.score()},
      {"elo", estimate.elo},
      {"elo_error95", estimate.elo_error95},
      {"elo_interval95", ends(estimate.elo_interval95)},
      {"nelo", estimate.normalized_elo},
      {"nelo_error95", estimate.normalized_elo_error95},
      {"nelo_interval95", ends(estimate.normalized_elo_interval95)},
      {"los", estimate.superiority},
      {"forfeits", all.forfeits},
      {"forfeits_by", std::array{rating::Total(own), rating::Total(other)}},
      {"forfeit_causes",
       MatchJson::array({JsonOfForfeits(own), JsonOfForfeits(other)})},
      {"pairs", all.pairs},
      {"repeated_games", standing.repeats},
      {"distinct_pairs", standing.evidence.pairs},
      {"seed", board.seed},
  };
}

void AddPointsToJson(const Scoreboard& board,
                     const evaluator::Standing& standing, MatchJson& json) {
  const evaluator::MatchTally& tally = standing.evidence;
  json["points_per_game"] = tally.PerRound(tally.points.mean());
  json["points_error95"] =
      tally.PerRound(tally.points.error95(board.stopping()));
  json["raw_points_per_game"] = tally.PerRound(tally.raw_points.mean());
  json["raw_points_error95"] =
      tally.PerRound(tally.raw_points.error95(board.stopping()));
  json["rounds"] = standing.all.rounds;
  if (board.single_games) json["point_pairs"] = standing.leads;
}

void AddRatingsToJson(std::span<const std::optional<rating::Rating>> ratings,
                      const evaluator::Standing& standing, MatchJson& json) {
  for (const int player : {standing.player, standing.opponent}) {
    const std::optional<rating::Rating>& rating = ratings[player];
    json["ratings"].push_back(rating ? MatchJson(rating->elo) : MatchJson());
    json["ratings_error95"].push_back(rating ? MatchJson(rating->error95)
                                             : MatchJson());
  }
}

}  // namespace

std::string FormatResultsJson(const Scoreboard& board) {
  const std::vector<std::optional<rating::Rating>> ratings = board.Ratings();
  std::string text;
  for (const evaluator::Standing& standing : board.standings) {
    if (rating::Total(standing.all.games) == 0) continue;
    MatchJson json = JsonOfStanding(board, standing);
    if (board.for_points) AddPointsToJson(board, standing, json);
    if (board.test) {
      json["llr"] = board.test->Llr(standing);
      json["verdict"] = rating::VerdictName(board.test->Verdict(standing));
    }
    if (board.names.size() > 2) AddRatingsToJson(ratings, standing, json);
    text += json.dump(-1, ' ', false, MatchJson::error_handler_t::replace);
    text += '\n';
  }
  return text;
}

}  // namespace spar::cli
