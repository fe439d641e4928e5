#ifndef SPAR_LEARNER_TRAINING_REPLAY_H_
#define SPAR_LEARNER_TRAINING_REPLAY_H_

#include "absl/status/statusor.h"
#include "games/game.h"
#include "learner/training/game_samples.h"
#include "proto/record.pb.h"

namespace spar {

// Plays the record through, and makes a sample of each position that has a
// policy. Refuses, with the reason, a record that is not a whole legal game
// with sound targets and the right result.
//
// The outcome and score targets are TD(lambda), backwards from the result:
//   target[t] = (1 - lambda) * expected[t] + lambda * target[t + 1]
// A sample's target gives no chance to an outcome that its position rules out.
absl::StatusOr<GameSamples> Replay(const v1::GameRecord& record,
                                   const Game& game, float lambda);

}  // namespace spar

#endif  // SPAR_LEARNER_TRAINING_REPLAY_H_
