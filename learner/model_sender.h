#ifndef SPAR_LEARNER_MODEL_SENDER_H_
#define SPAR_LEARNER_MODEL_SENDER_H_

#include <grpcpp/support/server_callback.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/crc/crc32c.h"
#include "learner/model_shelf.h"

namespace spar {

// One FetchModel call. It deletes itself when the call is over.
class ModelSender final : public grpc::ServerWriteReactor<v1::ModelChunk> {
 public:
  explicit ModelSender(SharedModel model) : model_(std::move(model)) {
    SendNext();
  }
  explicit ModelSender(const grpc::Status& refusal) { Finish(refusal); }

  void OnWriteDone(bool ok) override {
    if (ok) {
      SendNext();
    } else {
      Finish(grpc::Status::CANCELLED);
    }
  }

  void OnDone() override { delete this; }

 private:
  // A call holds a few copies of one chunk, and every actor calls at once.
  static constexpr size_t kChunkBytes = 128 << 10;

  void SendNext() {
    const std::string_view data =
        std::string_view(model_->bytes).substr(sent_, kChunkBytes);
    chunk_.set_data(data);
    chunk_.set_crc32c(static_cast<uint32_t>(absl::ComputeCrc32c(data)));
    sent_ += data.size();
    if (sent_ < model_->bytes.size()) {
      StartWrite(&chunk_);
    } else {
      StartWriteAndFinish(&chunk_, {}, grpc::Status::OK);
    }
  }

  const SharedModel model_;
  size_t sent_ = 0;
  v1::ModelChunk chunk_;
};

}  // namespace spar

#endif  // SPAR_LEARNER_MODEL_SENDER_H_
