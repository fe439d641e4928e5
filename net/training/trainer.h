#ifndef SPAR_NET_TRAINING_TRAINER_H_
#define SPAR_NET_TRAINING_TRAINER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/encoding.h"
#include "base/status.h"
#include "net/model/model.h"
#include "net/training/process_group.h"

namespace spar::net {

// Positions and their targets, laid end to end, for the side to move.
struct TrainingBatch {
  int count = 0;
  std::vector<PointBits> points;
  std::vector<float> globals;
  // Each policy sums to 1, or is all zeros where there is no such target.
  std::vector<float> policy;
  std::vector<float> reply;      // The opponent's policy on the next turn.
  std::vector<float> outcomes;   // Chances that sum to 1.
  std::vector<float> score;      // In score units.
  std::vector<float> ownership;  // From -1 to 1 at each point.
};

// One number for each target: its weight, or its mean loss over a batch.
struct Losses {
  float policy = 0;     // Cross-entropy.
  float reply = 0;      // Cross-entropy.
  float value = 0;      // Cross-entropy over the outcomes.
  float score = 0;      // Huber loss.
  float ownership = 0;  // Binary cross-entropy, averaged over the points.
};

enum class UpdateRule : uint8_t {
  kMuon,  // For the blocks' convolutions, with AdamW for the rest.
  kSgd,   // With momentum.
};

struct TrainerOptions {
  Losses weights = {
      .policy = 1, .reply = 0.15F, .value = 1.2F, .score = 3, .ownership = 3};
  float weight_decay = 0.01F;   // Decoupled, per unit of learning rate.
  float max_gradient_norm = 5;  // Longer gradients are scaled down to this.
  std::string device = "auto";  // "auto", "cpu", "cuda" or "cuda:N".
  int threads = 1;              // That a step may use on a CPU.
  UpdateRule rule = UpdateRule::kMuon;
};

struct StepOptions {
  float learning_rate = 0;
  // The share that the new weights get in the running average of the weights.
  float average_rate = 1;
};

// Trains one network. For one thread at a time.
class Trainer {
 public:
  virtual ~Trainer() = default;

  // The cores that a step on so many positions keeps busy.
  virtual int CoresFor(int positions) const = 0;

  // The most steps that may be under way, which is what keeps the device busy.
  virtual int depth() const = 0;

  // Starts a step, and has no more need of the batch. In a group, each member
  // brings a batch of one size, and all take the step on their mean gradient.
  // If one fails to, this is Unavailable: the step has changed nothing here,
  // and the trainer is alone again.
  virtual absl::Status Submit(const TrainingBatch& batch,
                              const StepOptions& options) = 0;
  // Waits for the oldest step. One whose loss is not finite is Aborted, and has
  // left the weights as they were. After a failure of the device, all calls
  // fail, as the weights may be half changed.
  virtual absl::StatusOr<Losses> Collect() = 0;

  // The calls below need every step to have been collected.

  absl::StatusOr<Losses> Step(const TrainingBatch& batch,
                              const StepOptions& options) {
    SPAR_RETURN_IF_ERROR(Submit(batch, options));
    return Collect();
  }

  // All the members of a group call this together, with one architecture, and
  // take on all that the first has learnt. If that is Unavailable, the first's
  // is as it was. A null group makes the trainer alone again.
  virtual absl::Status Join(std::shared_ptr<ProcessGroup> group) = 0;

  // The losses of the averaged weights, which learn nothing from the batch.
  virtual absl::StatusOr<Losses> Evaluate(const TrainingBatch& batch) = 0;

  // The starting model, with the averaged weights in place of its own.
  virtual absl::StatusOr<Model> AveragedModel() = 0;

  // The weights, their average and the optimiser's state. Restore them into a
  // trainer of the same architecture.
  virtual absl::StatusOr<std::string> Save() = 0;
  virtual absl::Status Restore(std::string_view saved) = 0;
};

}  // namespace spar::net

#endif  // SPAR_NET_TRAINING_TRAINER_H_
