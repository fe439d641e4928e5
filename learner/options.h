#ifndef SPAR_LEARNER_OPTIONS_H_
#define SPAR_LEARNER_OPTIONS_H_

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/files.h"
#include "games/game.h"
#include "learner/notify.h"
#include "rpc/credentials.h"

namespace spar::learner {

// When the learner stops by itself.
struct RunLimits {
  static constexpr int64_t kNone = std::numeric_limits<int64_t>::max();

  // A learner that is stopped early leaves the rest to one with the same limit.
  double seconds = std::numeric_limits<double>::infinity();
  // These count the whole run.
  int64_t games = kNone;
  double flops = std::numeric_limits<double>::infinity();
  int64_t steps = kNone;
};

struct TrainingResources {
  std::string device = "auto";
  int threads = 1;
  int play_threads = 0;  // Of self-play in the same process.
};

struct LearnerOptions {
  std::string config;                 // A CONFIG argument. A fork needs none.
  std::vector<std::string> settings;  // Each is KEY=VALUE.
  std::vector<std::string> anchors;   // Valid names, to add to the config's.
  // May refuse the run's game, before anything is stored.
  std::function<absl::Status(const std::shared_ptr<const Game>&)> check_game =
      nullptr;
  Path dir;
  // What a new run starts from: a model, all that a run has, or runs' games.
  std::optional<Path> from;
  std::optional<Path> fork;
  std::vector<Path> games_from;
  std::string group;  // Keeps it apart from other runs in a comparison.
  std::optional<uint64_t> seed;
  RunLimits limits;
  // Stores a network at halvings of the limit, as one in flops always does.
  bool milestones = false;
  TrainingResources resources;

  std::string listen = "127.0.0.1:0";  // Port 0 is any free one.
  bool insecure = false;  // Lets anyone in, also from beyond loopback.
  std::optional<rpc::Credentials> credentials;  // Let their holders in.

  Notify notify = [](std::string_view) {};
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_OPTIONS_H_
