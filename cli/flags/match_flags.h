#ifndef SPAR_CLI_FLAGS_MATCH_FLAGS_H_
#define SPAR_CLI_FLAGS_MATCH_FLAGS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "cli/evaluation_meter.h"
#include "cli/flags/network_flags.h"
#include "evaluator/match/match.h"
#include "evaluator/match/record_file.h"
#include "evaluator/match/tournament.h"
#include "rating/sprt.h"

namespace spar::cli {

inline constexpr int kDefaultMatchGames = 100;
inline constexpr int kMaxMatchGames = 1'000'000'000;

// The command line of `spar match`.
struct MatchFlags {
  std::string game;
  std::vector<std::string> players;
  bool gauntlet = false;
  std::optional<int> games;
  std::optional<std::string> clock;
  std::string openings;
  std::optional<uint64_t> seed;
  std::string records;
  evaluator::Share share;
  bool json = false;

  std::optional<std::string> sprt;
  double alpha = rating::Sprt().alpha;
  double beta = rating::Sprt().beta;
  std::string sprt_model = "logistic";
  std::string sprt_on = "wins";

  bool keep_luck = false;
  std::string judge;
  int parallel_games = evaluator::MatchOptions().parallel_games;
  double engine_timeout = 60;
  std::string hub_level;
  NetworkFlags network;
};

void AddMatchFlags(CLI::App& command, MatchFlags& flags);

// What the command line of `spar match` stands for, checked and loaded.
struct MatchEvent {
  std::shared_ptr<const Game> game;
  bool single_games_for_points = false;
  std::vector<std::unique_ptr<engine::Player>> players;
  std::unique_ptr<engine::Adjudicator> judge;
  std::vector<evaluator::Opening> openings;
  std::optional<engine::MatchClock> clock;
  evaluator::TournamentPlan plan;
};

// The players' networks go on `meter`. Outside engines are tried once, so that
// one that will not start is found out before any game.
absl::StatusOr<MatchEvent> PrepareMatch(const MatchFlags& flags,
                                        EvaluationMeter& meter,
                                        const std::stop_token& stop);

// What must be the same for a match to resume. The number of games, the test
// and the threads may change.
absl::StatusOr<std::vector<evaluator::MatchTrait>> TraitsOf(
    const MatchFlags& flags, const MatchEvent& event);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_MATCH_FLAGS_H_
