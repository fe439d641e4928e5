#ifndef SPAR_LEARNER_SERVICE_MODEL_SENDER_H_
#define SPAR_LEARNER_SERVICE_MODEL_SENDER_H_

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "learner/service/model_cache.h"

namespace spar::learner {

// Answers FetchModel calls. Every actor asks for a new model at once, so the
// calls for one model share its ModelChunk messages, checksummed and serialised
// once. Thread-safe.
class ModelSender {
 public:
  // It deletes itself when the call is over.
  using Call = grpc::ServerWriteReactor<grpc::ByteBuffer>;
  using Chunks = std::vector<grpc::ByteBuffer>;

  Call* Send(const ModelFile& model);
  static Call* Refuse(const grpc::Status& reason);

 private:
  std::shared_ptr<const Chunks> ChunksOf(const ModelFile& model);

  absl::Mutex mutex_;
  // By the model's ID.
  std::map<uint64_t, std::weak_ptr<const Chunks>> in_use_
      ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const Chunks> last_sent_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_MODEL_SENDER_H_
