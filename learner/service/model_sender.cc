#include "learner/service/model_sender.h"

#include <algorithm>
#include <utility>

#include "absl/crc/crc32c.h"
#include "base/clock.h"
#include "rpc/half_packing.h"

namespace spar::learner {
namespace {

// Each call holds an encrypted copy of the chunk that it is sending.
constexpr size_t kChunkBytes = 1 << 20;
constexpr size_t kTurnsAtOnce = 8;
// A download that is slower goes on, but no longer holds up the next.
constexpr absl::Duration kLongestTurn = absl::Seconds(1);

}  // namespace

class ModelSender::Download final : public Call {
 public:
  Download(ModelSender& sender, std::shared_ptr<const Chunks> chunks)
      : sender_(sender), chunks_(std::move(chunks)) {}

  void SendNext() {
    const grpc::ByteBuffer* chunk = &chunks_->at(sent_++);
    if (sent_ < chunks_->size()) {
      StartWrite(chunk);
    } else {
      StartWriteAndFinish(chunk, {}, grpc::Status::OK);
    }
  }

  void OnWriteDone(bool ok) override {
    if (ok) {
      SendNext();
    } else {
      Finish(grpc::Status::CANCELLED);
    }
  }

  void OnCancel() override {
    if (sender_.Withdraw(this)) Finish(grpc::Status::CANCELLED);
  }

  void OnDone() override {
    sender_.EndTurn(this);
    delete this;
  }

 private:
  ModelSender& sender_;
  const std::shared_ptr<const Chunks> chunks_;
  size_t sent_ = 0;
};

ModelSender::ModelSender()
    : timer_([this](const std::stop_token& stop) {
        while (SleepFor(kLongestTurn / 4, stop)) GiveTurns();
      }) {}

ModelSender::Call* ModelSender::Send(const ModelFile& model, bool packed) {
  Download* download = nullptr;
  {
    const absl::MutexLock lock(mutex_);
    download =
        waiting_.emplace_back(new Download(*this, ChunksOf(model, packed)));
  }
  GiveTurns();
  return download;
}

ModelSender::Call* ModelSender::Refuse(const grpc::Status& reason) {
  struct Refusal final : Call {
    void OnDone() override { delete this; }
  };
  Call* refusal = new Refusal;
  refusal->Finish(reason);
  return refusal;
}

std::shared_ptr<const ModelSender::Chunks> ModelSender::ChunksOf(
    const ModelFile& model, bool packed) {
  std::erase_if(in_use_,
                [](const auto& held) { return held.second.expired(); });
  std::weak_ptr<const Chunks>& held = in_use_[{model.info.id(), packed}];
  last_sent_ = held.lock();
  if (last_sent_ != nullptr) return last_sent_;

  const auto chunks = std::make_shared<Chunks>();
  const std::string_view file = model.bytes;
  for (size_t start = 0; start < file.size(); start += kChunkBytes) {
    const std::string_view data = file.substr(start, kChunkBytes);
    v1::ModelChunk chunk;
    chunk.set_data(data);
    if (packed && data.size() % sizeof(float) == 0) {
      std::string halves = rpc::PackHalves(data);
      chunk.set_packed(halves.size() < data.size());
      if (chunk.packed()) chunk.set_data(std::move(halves));
    }
    chunk.set_crc32c(static_cast<uint32_t>(absl::ComputeCrc32c(chunk.data())));
    const grpc::Slice message(chunk.SerializeAsString());
    chunks->emplace_back(&message, 1);
  }
  held = last_sent_ = chunks;
  return chunks;
}

bool ModelSender::Withdraw(Download* download) {
  const absl::MutexLock lock(mutex_);
  return waiting_.remove(download) > 0;
}

void ModelSender::EndTurn(Download* download) {
  {
    const absl::MutexLock lock(mutex_);
    std::erase_if(turns_,
                  [&](const Turn& turn) { return turn.download == download; });
  }
  GiveTurns();
}

void ModelSender::GiveTurns() {
  std::vector<Download*> due;
  {
    const absl::MutexLock lock(mutex_);
    const absl::Time now = SteadyNow();
    std::erase_if(turns_, [now](const Turn& turn) {
      return now - turn.began > kLongestTurn;
    });
    while (turns_.size() < kTurnsAtOnce && !waiting_.empty()) {
      turns_.push_back({due.emplace_back(waiting_.front()), now});
      waiting_.pop_front();
    }
  }
  // None of them can end before it has sent something.
  for (Download* download : due) download->SendNext();
}

}  // namespace spar::learner
