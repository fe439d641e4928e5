#ifndef SPAR_LEARNER_SERVICE_MODEL_SENDER_H_
#define SPAR_LEARNER_SERVICE_MODEL_SENDER_H_

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "learner/service/model_cache.h"

namespace spar::learner {

// Answers FetchModel calls. Every actor asks for a new model at once, so the
// calls share its chunks, checksummed and serialised once, and they take turns:
// a few at a time fill a link, stay in the processor's cache, and leave room
// for the games that come the other way. Thread-safe.
class ModelSender {
 public:
  // It deletes itself when it is over, which must be before the sender goes.
  using Call = grpc::ServerWriteReactor<grpc::ByteBuffer>;

  ModelSender();

  Call* Send(const ModelFile& model, bool packed);
  static Call* Refuse(const grpc::Status& reason);

 private:
  using Chunks = std::vector<grpc::ByteBuffer>;
  class Download;

  struct Turn {
    Download* download;
    absl::Time began;
  };

  std::shared_ptr<const Chunks> ChunksOf(const ModelFile& model, bool packed)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Says whether it was still waiting for its turn.
  bool Withdraw(Download* download);
  void EndTurn(Download* download);
  void GiveTurns();

  absl::Mutex mutex_;
  // By the model's ID, and whether they may be packed.
  std::map<std::pair<uint64_t, bool>, std::weak_ptr<const Chunks>> in_use_
      ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const Chunks> last_sent_ ABSL_GUARDED_BY(mutex_);
  std::list<Download*> waiting_ ABSL_GUARDED_BY(mutex_);
  std::vector<Turn> turns_ ABSL_GUARDED_BY(mutex_);
  std::jthread timer_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_MODEL_SENDER_H_
