#ifndef SPAR_LEARNER_TRAINING_GAME_SAMPLES_H_
#define SPAR_LEARNER_TRAINING_GAME_SAMPLES_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "base/encoding.h"
#include "games/game.h"
#include "net/training/trainer.h"
#include "proto/record.pb.h"

namespace spar::learner {

// The trainable positions of one game, with their targets.
struct GameSamples {
  struct Share {
    uint16_t index;
    uint16_t weight;  // Relative to the others of its policy.
  };

  struct Sample {
    Outcome target;       // For the side to move.
    uint32_t policy_end;  // In `shares`, where the next sample's policy begins.
    bool first_to_move;
    bool has_reply;  // The next sample is the opponent's answer to this one.
  };

  std::vector<Sample> samples;
  std::vector<PointBits> points;  // Each sample's inputs, end to end.
  std::vector<float> globals;
  std::vector<Share> shares;
  std::vector<int8_t>
      owners;  // At the end of the game: 1 for the first player.

  int64_t size() const { return std::ssize(samples); }
  // The memory that it takes.
  int64_t bytes() const;

  // Adds a sample to the batch, as the symmetry shows it.
  void AddTo(net::TrainingBatch& batch, int sample, const Encoding& encoding,
             const Symmetry& symmetry) const;
};

// Plays the record through, and makes a sample of each position that has a
// policy. Refuses, with the reason, a record that is not a whole legal game
// with sound targets and the right result.
//
// The outcome and score targets are TD(lambda), backwards from the result:
//   target[t] = (1 - lambda) * expected[t] + lambda * target[t + 1]
// A sample's target gives no chance to an outcome that its position rules out.
absl::StatusOr<GameSamples> Replay(const v1::GameRecord& record,
                                   const Game& game, float lambda);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_GAME_SAMPLES_H_
