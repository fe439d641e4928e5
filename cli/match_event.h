#ifndef SPAR_CLI_MATCH_EVENT_H_
#define SPAR_CLI_MATCH_EVENT_H_

#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/evaluation_meter.h"
#include "cli/flags/match_flags.h"
#include "evaluator/match/match.h"
#include "evaluator/match/record_file.h"
#include "evaluator/match/tournament.h"

namespace spar::cli {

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

#endif  // SPAR_CLI_MATCH_EVENT_H_
