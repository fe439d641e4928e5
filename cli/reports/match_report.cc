#include "cli/reports/match_report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "cli/reports/text_table.h"
#include "nlohmann/json.hpp"

namespace spar::cli {
namespace {

std::string PointsPerGame(const Scoreboard& board,
                          const evaluator::MatchTally& tally,
                          const rating::PointSums& points) {
  return absl::StrFormat("%+.3f ± %.3f points per game",
                         tally.PerRound(points.mean()),
                         tally.PerRound(points.error95(board.stopping())));
}

std::string ForfeitsLine(const std::string& name,
                         const evaluator::ForfeitCounts& counts) {
  std::vector<std::string> causes;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0)
      causes.push_back(
          absl::StrCat(engine::kForfeitReasonNames[i], " ", counts[i]));
  }
  return absl::StrCat("forfeits by ", name, ": ", absl::StrJoin(causes, ", "));
}

std::string TestLine(const evaluator::MatchTest& test,
                     const evaluator::Standing& standing) {
  const rating::Sprt& sprt = test.sprt;
  const rating::SprtBounds bounds = rating::BoundsOf(sprt);
  return absl::StrFormat(
      "SPRT of %g against %g %s Elo%s, with bounds %.2f and %.2f: %s%s",
      sprt.elo0, sprt.elo1, rating::EloModelName(sprt.model),
      test.on == evaluator::MatchTest::On::kPoints ? " on points" : "",
      bounds.lower, bounds.upper, rating::VerdictName(test.Verdict(standing)),
      standing.only_repeats ? ", as the games only repeat" : "");
}

std::string FormatStanding(const Scoreboard& board,
                           const evaluator::Standing& standing) {
  const evaluator::MatchTally& evidence = standing.evidence;
  const rating::EloEstimate estimate = board.EstimateOf(standing);
  const std::array names = {board.names[standing.player],
                            board.names[standing.opponent]};
  std::vector<std::string> lines = {
      absl::StrCat(names[0], " against ", names[1]),
      FormatProgress(board, standing),
      absl::StrFormat(
          "normalised Elo %s, likelihood of superiority %.1f%%, seed %d",
          FormatEloInterval(estimate.normalized_elo,
                            estimate.normalized_elo_interval95),
          100 * estimate.superiority, board.seed),
      absl::StrCat("pairs by score, from 0 to 2: ",
                   absl::StrJoin(evidence.pairs, " "))};
  if (board.single_games && !standing.leads_overflow) {
    lines.push_back(absl::StrCat("pairs by points, from -6 to +6: ",
                                 absl::StrJoin(standing.leads, " ")));
  }
  if (evidence.luck_was_measured()) {
    lines.push_back("with luck left in, " +
                    PointsPerGame(board, evidence, evidence.raw_points));
  }
  if (standing.repeats > 0) {
    lines.push_back(absl::StrFormat(
        "repeated pairs are no evidence: the estimates rest on %d of %d pairs",
        rating::Total(evidence.pairs), rating::Total(standing.all.pairs)));
  }
  if (standing.RepeatsMatter()) {
    lines.push_back(absl::StrFormat(
        "warning: the estimates may be biased, as those pairs scored %.1f%% "
        "and all %.1f%%; vary the games with more --openings",
        100 * evidence.score(), 100 * standing.all.score()));
  }
  for (int side = 0; side < 2; ++side) {
    if (rating::Total(standing.forfeits[side]) > 0)
      lines.push_back(ForfeitsLine(names[side], standing.forfeits[side]));
  }
  if (board.test) lines.push_back(TestLine(*board.test, standing));
  return absl::StrJoin(lines, "\n  ") + "\n";
}

struct CrossScore {
  int64_t half_points = 0;
  int64_t games = 0;

  std::string Format() const {
    if (games == 0) return ".";
    return absl::StrCat(half_points / 2, half_points % 2 == 1 ? ".5" : "", "/",
                        games);
  }
};

// By player and opponent.
std::vector<std::vector<CrossScore>> CrossScoresOf(const Scoreboard& board) {
  std::vector scores(board.names.size(),
                     std::vector<CrossScore>(board.names.size()));
  for (const evaluator::Standing& standing : board.standings) {
    const evaluator::MatchTally& tally = standing.all;
    const int64_t games = rating::Total(tally.games);
    const int64_t won = (2 * tally.wins()) + tally.draws();
    scores[standing.player][standing.opponent] = {won, games};
    scores[standing.opponent][standing.player] = {(2 * games) - won, games};
  }
  return scores;
}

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
  if (board.single_games && !standing.leads_overflow)
    json["point_pairs"] = standing.leads;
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

std::string FormatProgress(const Scoreboard& board,
                           const evaluator::Standing& standing) {
  const evaluator::MatchTally& all = standing.all;
  if (rating::Total(all.games) == 0) return "0 games";
  const evaluator::MatchTally& evidence = standing.evidence;
  const rating::EloEstimate estimate = board.EstimateOf(standing);
  std::string line = absl::StrFormat(
      "%d games: +%d =%d -%d, %.1f%%, Elo %s", rating::Total(all.games),
      all.wins(), all.draws(), all.losses(), 100 * all.score(),
      FormatEloInterval(estimate.elo, estimate.elo_interval95));
  if (board.for_points)
    absl::StrAppend(&line, ", ",
                    PointsPerGame(board, evidence, evidence.points));
  if (board.test)
    absl::StrAppendFormat(&line, ", LLR %.2f", board.test->Llr(standing));
  if (all.forfeits > 0)
    absl::StrAppend(&line, ", ", all.forfeits, " forfeited");
  if (standing.repeats > 0)
    absl::StrAppend(&line, ", ", standing.repeats, " repeated");
  return line;
}

std::string FormatResults(const Scoreboard& board) {
  std::string text;
  for (const evaluator::Standing& standing : board.standings) {
    if (rating::Total(standing.all.games) > 0)
      text += FormatStanding(board, standing);
  }
  if (board.names.size() == 2 || text.empty()) return text;
  return absl::StrCat(text, "\n", FormatCrossTable(board));
}

std::string FormatCrossTable(const Scoreboard& board) {
  const std::vector<std::optional<rating::Rating>> ratings = board.Ratings();
  const std::vector<std::vector<CrossScore>> scores = CrossScoresOf(board);
  std::vector<int> order(board.names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int player) {
    return ratings[player] ? -ratings[player]->elo : HUGE_VAL;
  });

  std::vector<TextRow> rows = {{"#"}};
  for (const int opponent : order)
    rows[0].push_back(absl::StrCat("v ", opponent + 1));
  rows[0].insert(rows[0].end(), {"Total", "Elo", "+/-", "Player"});
  for (const int player : order) {
    TextRow& row = rows.emplace_back(TextRow{absl::StrCat(player + 1)});
    CrossScore total;
    for (const int opponent : order) {
      const CrossScore& score = scores[player][opponent];
      row.push_back(score.Format());
      total = {total.half_points + score.half_points,
               total.games + score.games};
    }
    const std::optional<rating::Rating>& rating = ratings[player];
    row.push_back(total.Format());
    row.push_back(rating ? absl::StrFormat("%+d", std::lround(rating->elo))
                         : ".");
    row.push_back(rating && player > 0
                      ? absl::StrCat(std::lround(rating->error95))
                      : ".");
    row.push_back(board.names[player]);
  }
  return FormatTextTable(rows);
}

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
