#ifndef SPAR_CLI_SPEED_TRIAL_H_
#define SPAR_CLI_SPEED_TRIAL_H_

#include <memory>
#include <stop_token>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "net/model/model.h"

namespace spar::cli {

struct Speed {
  double per_second = 0;      // Evaluations by all threads, by the wall clock.
  double per_cpu_second = 0;  // Which other work on the machine hardly affects.
  double microseconds_outside_network = 0;  // Of CPU time, per evaluation.
};

// Times networks, each for the same while on the same number of threads.
struct SpeedTrial {
  std::shared_ptr<const Game> game;
  int threads = 1;
  double seconds = 1;
  std::stop_token stop;

  // Each thread evaluates the probes over and over.
  absl::StatusOr<Speed> Bare(const net::Network& network,
                             const net::Probes& probes) const;

  // Each thread plays with the default options of self-play.
  absl::StatusOr<Speed> InSelfPlay(const net::Network& network) const;
};

}  // namespace spar::cli

#endif  // SPAR_CLI_SPEED_TRIAL_H_
