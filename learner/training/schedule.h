#ifndef SPAR_LEARNER_TRAINING_SCHEDULE_H_
#define SPAR_LEARNER_TRAINING_SCHEDULE_H_

#include <cstdint>
#include <optional>

#include "base/encoding.h"
#include "learner/options.h"
#include "learner/storage/game_log.h"
#include "proto/config.pb.h"
#include "proto/storage.pb.h"

// How a run's settings change as it goes: pure functions of its counters.

namespace spar::learner {

// The seconds of the limit that are kept back to gate the final weights, when
// the last match took `round_seconds` to yield its first few pairs.
double FinalGateSeconds(const v1::GateConfig& gate, const RunLimits& limits,
                        double round_seconds);

// How long the best network plays the one from halfway through, at the end of
// a run of so many seconds. 0 for no such match.
double ClosingMatchSeconds(const v1::Config& config, double seconds);

// The learning rate for the next step, to which so many processes each bring a
// batch.
float LearningRate(const v1::TrainingConfig& training,
                   const v1::TrainingProgress& progress, double budget_used,
                   int processes = 1);

// The share of the next step's weights in their running average, after so many
// batches in all.
float AverageRate(const v1::TrainingConfig& training, int64_t batches,
                  int processes = 1);

// Of training.batch_size, in all the steps.
inline int64_t BatchesOf(const v1::TrainingProgress& progress) {
  return progress.steps() + progress.trainers_batches();
}

// The same with those of the network that the run started from.
inline int64_t AgeOf(const v1::TrainingProgress& progress) {
  return BatchesOf(progress) + progress.earlier_batches();
}

// TD(lambda)'s lambda, once the run has so many games.
float ValueLambda(const v1::TrainingConfig& training, int64_t games);

// The positions that the window should hold, out of so many trainable ones.
int64_t WindowPositions(const v1::WindowConfig& window, int64_t trainable);

// The progress's spent_positions after one more batch, or nothing if the next
// step has to wait for more games.
std::optional<double> SpentAfterStep(const v1::Config& config, double spent,
                                     int64_t trainable);

// The same after a learner that has fallen far behind forgoes the oldest of its
// allowance, rather than spend it all on later positions.
double SpentAfterForgoing(const v1::Config& config, double spent,
                          int64_t trainable);

// Whether more than half of the allowance that a learner may keep is unspent.
bool IsFarBehind(const v1::Config& config, double spent, int64_t trainable);

// The index in `networks` of the stage in force after these games.
int StageAt(const v1::Config& config, const Encoding& encoding,
            const GameTotals& totals);

// Whether too little of the run is left for a stage to repay its slower games.
bool IsTooLateFor(const v1::Config& config, int stage, double budget_used);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_SCHEDULE_H_
