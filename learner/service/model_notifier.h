#ifndef SPAR_LEARNER_SERVICE_MODEL_NOTIFIER_H_
#define SPAR_LEARNER_SERVICE_MODEL_NOTIFIER_H_

#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "learner/service/model_cache.h"

namespace spar::learner {

// Tells any number of waiting actors of the cache's next offer, from one
// thread. Thread-safe.
class ModelNotifier {
 public:
  using Answer = std::function<void(const v1::ModelInfo& offer)>;

  // The cache must have a model on offer.
  explicit ModelNotifier(const ModelCache& model_cache);
  ~ModelNotifier() { Close(); }

  // Calls `answer` once the offer is not the known model, or a little after
  // `timeout`.
  void Await(uint64_t known_id, absl::Duration timeout, Answer answer);

  // From now on nobody waits.
  void Close();

 private:
  struct Waiter {
    uint64_t known_id;
    absl::Time deadline;
    Answer answer;
  };

  // Says whether the notifier is still open.
  bool AnswerThoseDue(const v1::ModelInfo& offer);

  const ModelCache& model_cache_;
  absl::Mutex mutex_;
  std::vector<Waiter> waiters_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread thread_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_MODEL_NOTIFIER_H_
