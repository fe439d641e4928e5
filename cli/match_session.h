#ifndef SPAR_CLI_MATCH_SESSION_H_
#define SPAR_CLI_MATCH_SESSION_H_

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "cli/evaluation_meter.h"
#include "cli/flags/match_flags.h"
#include "cli/match_event.h"
#include "cli/reports/match_display.h"
#include "cli/reports/scoreboard.h"
#include "evaluator/match/record_file.h"
#include "evaluator/match/tournament.h"

namespace spar::cli {

// What one call of `spar match` plays of a match.
class MatchSession {
 public:
  // All must outlive the session.
  MatchSession(const MatchFlags& flags, const MatchEvent& event,
               const EvaluationMeter& meter);

  // Takes up the games and the seed of the --records file.
  absl::Status Resume();

  // Plays, records and shows the games that are left, until `stop`.
  absl::Status Play(const std::stop_token& stop);

  // Not while it plays.
  Scoreboard scoreboard() const;

 private:
  absl::Status PlayGames(const std::stop_token& stop);
  void ShowProgress(const std::stop_token& stop);
  absl::Status Keep(const std::vector<evaluator::PairReport>& pairs);
  std::string Pace() const;

  const MatchFlags& flags_;
  const MatchEvent& event_;
  const EvaluationMeter& meter_;
  uint64_t seed_;
  absl::Time began_;

  absl::Mutex mutex_;  // Guards the rest while games are played.
  evaluator::Tournament tournament_;
  std::unique_ptr<evaluator::RecordFile> records_;  // Or null.
  MatchDisplay display_;
  int64_t games_played_ = 0;
};

}  // namespace spar::cli

#endif  // SPAR_CLI_MATCH_SESSION_H_
