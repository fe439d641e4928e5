#ifndef SPAR_CONFIGS_ROLE_COSTS_H_
#define SPAR_CONFIGS_ROLE_COSTS_H_

#include <cstdint>

#include "base/encoding.h"
#include "proto/config.pb.h"

// What a config asks of self-play and of training, and how to share processes
// out between them. docs/cluster.md says where the figures come from.

namespace spar::configs {

// Until self-play supplies so many times the positions that training can use,
// more games are worth as much as deeper searches.
inline constexpr double kSupplyKept = 3;

// Beyond this for all processes together, a step learns no more.
inline constexpr int kLargestBatch = 8192;

// The trees and batches of one thread of self-play.
int64_t SelfPlayBytes(const v1::SelfPlayConfig& play, const Encoding& encoding,
                      int simulations);

// That a full search may deepen to, by the config and by its memory.
int MostSimulations(const v1::SelfPlayConfig& play, const Encoding& encoding);

// For each trainable position, with so many simulations in a full search.
double SelfPlayEvaluations(const v1::SelfPlayConfig& play,
                           const Encoding& encoding, double simulations);

// Processes that are all alike.
struct Processes {
  int count = 1;
  int threads = 1;
  bool on_gpu = false;
};

struct RolePlan {
  int trainers = 0;  // Beside the learner.
  int actors = 0;
  int evaluators = 0;
  // What those actors will settle at.
  int simulations = 0;
};

// One process is the learner. With fewer than three, it plays the other roles
// too. Trainers are as many as the actors' games keep busy, while all their
// batches together stay of a useful size.
RolePlan PlanRoles(const v1::Config& config, const Encoding& encoding,
                   const Processes& processes, int evaluators);

// That the gate and the ratings can keep busy, out of so many processes.
int UsualEvaluators(int processes);

}  // namespace spar::configs

#endif  // SPAR_CONFIGS_ROLE_COSTS_H_
