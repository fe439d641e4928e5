#ifndef SPAR_LEARNER_SERVICE_MODEL_CACHE_H_
#define SPAR_LEARNER_SERVICE_MODEL_CACHE_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/run_folder.h"
#include "proto/service.pb.h"

namespace spar::learner {

struct ModelFile {
  v1::ModelInfo info;
  std::string bytes;
};

using SharedModel = std::shared_ptr<const ModelFile>;

// The models that workers can fetch, all in memory. Thread-safe.
class ModelCache {
 public:
  // The model can be fetched for as long as anyone holds the result.
  SharedModel Add(std::string bytes, int64_t steps);

  // Null if the model is gone.
  SharedModel Find(uint64_t id) const;

  // Makes it the actors' model. The few before it can still be fetched.
  void Offer(SharedModel model);

  // The actors' model, once it is not the known one or after `timeout`. One
  // must have been offered.
  SharedModel AwaitOffer(uint64_t known_id, absl::Duration timeout) const;

 private:
  mutable absl::Mutex mutex_;
  std::vector<std::weak_ptr<const ModelFile>> models_ ABSL_GUARDED_BY(mutex_);
  std::deque<SharedModel> offers_ ABSL_GUARDED_BY(mutex_);  // Latest first.
};

// Reads a candidate's file, checks it, and lets workers fetch it.
absl::StatusOr<SharedModel> CacheStoredModel(const Candidate& candidate,
                                             const RunFolder& folder,
                                             ModelCache& model_cache);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_MODEL_CACHE_H_
