#ifndef SPAR_TESTS_NET_TRAINING_MADE_UP_TRAINING_H_
#define SPAR_TESTS_NET_TRAINING_MADE_UP_TRAINING_H_

#include <string>
#include <vector>

#include "benchmarks/relative_error.h"
#include "net/model/model.h"
#include "net/model/safetensors.h"
#include "net/training/trainer.h"
#include "tests/support/status.h"

namespace spar::net::made_up {

inline Encoding Board(int height, int width) {
  return {.version = 1,
          .height = height,
          .width = width,
          .planes = 5,
          .globals = 2,
          .policy_planes = 1,
          .policy_extras = 1,
          .outcomes = 2,
          .has_score = true,
          .has_ownership = true};
}

// Unlike a new model, it has no tensor that is all zeros or all ones.
inline Model Network(const Encoding& encoding, const Architecture& architecture,
                     Random& random) {
  Model model = NewModel("made-up", encoding, architecture, random);
  for (auto& [name, tensor] : model.tensors) {
    const float noise = tensor.shape.size() == 1 ? 0.1F : 0.03F;
    for (float& value : tensor.values) value += noise * random.Normal();
  }
  return model;
}

// Random inputs, whose targets can be learnt: the policy is the one point that
// has plane 0, plane 1 gives the owners, and global 0 the outcome and score.
inline TrainingBatch Batch(const Encoding& encoding, int count,
                           Random& random) {
  TrainingBatch batch;
  batch.count = count;
  batch.policy.resize(count * encoding.policy_size());
  batch.reply.resize(count * encoding.policy_size());
  batch.outcomes.resize(count * encoding.outcomes);
  for (int i = 0; i < count; ++i) {
    const int marked = random.Below(encoding.points());
    for (int point = 0; point < encoding.points(); ++point) {
      const auto bits =
          static_cast<PointBits>(random() >> (64 - encoding.planes));
      batch.points.push_back((bits & ~1U) | (point == marked ? 1 : 0));
      batch.ownership.push_back((bits & 2) != 0 ? 1 : -1);
    }
    const float lead = random.Normal();
    for (int global = 0; global < encoding.globals; ++global)
      batch.globals.push_back(global == 0 ? lead : random.Normal());
    batch.policy[(i * encoding.policy_size()) +
                 (marked * encoding.policy_planes)] = 1;
    if (i % 3 != 0) batch.reply[((i + 1) * encoding.policy_size()) - 1] = 1;
    batch.outcomes[(i * encoding.outcomes) + (lead > 0 ? 0 : 1)] = 1;
    batch.score.push_back(lead);
  }
  return batch;
}

inline Safetensors Saved(Trainer& trainer) {
  return Must(ParseSafetensors(Must(trainer.Save()), {"spar-trainer", 1}));
}

}  // namespace spar::net::made_up

#endif  // SPAR_TESTS_NET_TRAINING_MADE_UP_TRAINING_H_
