#include "learner/service/model_sender.h"

#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/crc/crc32c.h"

namespace spar::learner {
namespace {

// Each call holds an encrypted copy of the chunk that it is sending.
constexpr size_t kModelChunkBytes = 128 << 10;

ModelSender::Chunks CutIntoChunks(std::string_view file) {
  ModelSender::Chunks chunks;
  for (size_t start = 0; start < file.size(); start += kModelChunkBytes) {
    const std::string_view data = file.substr(start, kModelChunkBytes);
    v1::ModelChunk chunk;
    chunk.set_data(data);
    chunk.set_crc32c(static_cast<uint32_t>(absl::ComputeCrc32c(data)));
    const grpc::Slice message(chunk.SerializeAsString());
    chunks.emplace_back(&message, 1);
  }
  return chunks;
}

class ChunkStream final : public ModelSender::Call {
 public:
  explicit ChunkStream(std::shared_ptr<const ModelSender::Chunks> chunks)
      : chunks_(std::move(chunks)) {
    SendNext();
  }
  explicit ChunkStream(const grpc::Status& refusal) { Finish(refusal); }

  void OnWriteDone(bool ok) override {
    if (ok) {
      SendNext();
    } else {
      Finish(grpc::Status::CANCELLED);
    }
  }

  void OnDone() override { delete this; }

 private:
  void SendNext() {
    const grpc::ByteBuffer* chunk = &chunks_->at(sent_++);
    if (sent_ < chunks_->size()) {
      StartWrite(chunk);
    } else {
      StartWriteAndFinish(chunk, {}, grpc::Status::OK);
    }
  }

  const std::shared_ptr<const ModelSender::Chunks> chunks_;
  size_t sent_ = 0;
};

}  // namespace

ModelSender::Call* ModelSender::Send(const ModelFile& model) {
  return new ChunkStream(ChunksOf(model));
}

ModelSender::Call* ModelSender::Refuse(const grpc::Status& reason) {
  return new ChunkStream(reason);
}

std::shared_ptr<const ModelSender::Chunks> ModelSender::ChunksOf(
    const ModelFile& model) {
  const absl::MutexLock lock(mutex_);
  std::erase_if(in_use_,
                [](const auto& held) { return held.second.expired(); });
  std::weak_ptr<const Chunks>& held = in_use_[model.info.id()];
  last_sent_ = held.lock();
  if (last_sent_ == nullptr) {
    last_sent_ = std::make_shared<const Chunks>(CutIntoChunks(model.bytes));
    held = last_sent_;
  }
  return last_sent_;
}

}  // namespace spar::learner
