#ifndef SPAR_EXPERIMENTS_MATCHMAKER_H_
#define SPAR_EXPERIMENTS_MATCHMAKER_H_

#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "evaluator/anchors.h"
#include "experiments/result_log.h"
#include "experiments/run_groups.h"
#include "net/backends/select/load_network.h"

namespace spar::experiments {

struct ComparedAnchor {
  std::string name;
  std::string id;
  evaluator::Anchor anchor = {};
};

struct PlayOptions {
  int visits = 32;
  // That each network and anchor needs. A run's last network needs twice that.
  int games = 200;
  int threads = 1;
  net::BackendOptions backend = {};
  // Hears the share of the games needed that is played, one call at a time.
  std::function<void(double)> progress = [](double) {};
};

// Plays the games that the results lack, and returns how many that was. Each
// network meets the one before it in its run, and then those of about its own
// strength. A stop is no error.
absl::StatusOr<int64_t> PlayMissingGames(
    const RunGroups& runs, std::span<const ComparedAnchor> anchors,
    const PlayOptions& options, ResultLog& results,
    const std::stop_token& stop);

}  // namespace spar::experiments

#endif  // SPAR_EXPERIMENTS_MATCHMAKER_H_
