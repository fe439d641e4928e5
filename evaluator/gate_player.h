#ifndef SPAR_EVALUATOR_GATE_PLAYER_H_
#define SPAR_EVALUATOR_GATE_PLAYER_H_

#include <functional>
#include <stop_token>
#include <string_view>

#include "absl/status/status.h"
#include "evaluator/fetched_networks.h"
#include "proto/config.pb.h"

namespace spar::evaluator {

// Pairs are played in rounds, each one batch of games on each thread. Longer
// rounds evaluate faster, and play on further past a verdict.
int PairsPerThread(const v1::GateConfig& gate);

// Plays the gate's matches on so many threads until `stop`, as urgent work.
// `log` is told of the verdicts.
absl::Status PlayGateMatches(const Workplace& place, const v1::GateConfig& gate,
                             int threads,
                             const std::function<void(std::string_view)>& log,
                             const std::stop_token& stop);

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_GATE_PLAYER_H_
