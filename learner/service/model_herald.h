#ifndef SPAR_LEARNER_SERVICE_MODEL_HERALD_H_
#define SPAR_LEARNER_SERVICE_MODEL_HERALD_H_

#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "learner/service/model_shelf.h"

namespace spar {

// Tells any number of waiting actors of the shelf's next offer, from one
// thread. Thread-safe.
class ModelHerald {
 public:
  using Answer = std::function<void(const v1::ModelInfo& offer)>;

  // The shelf must have a model on offer.
  explicit ModelHerald(const ModelShelf& shelf);
  ~ModelHerald() { Close(); }

  // Calls `answer` once the offer is not the known model, or a little after
  // `patience`.
  void Await(uint64_t known_id, absl::Duration patience, Answer answer);

  // From now on nobody waits.
  void Close();

 private:
  struct Waiter {
    uint64_t known_id;
    absl::Time deadline;
    Answer answer;
  };

  // Says whether the herald is still open.
  bool AnswerThoseDue(const v1::ModelInfo& offer);

  const ModelShelf& shelf_;
  absl::Mutex mutex_;
  std::vector<Waiter> waiters_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread thread_;
};

}  // namespace spar

#endif  // SPAR_LEARNER_SERVICE_MODEL_HERALD_H_
