#include "net/backends/torch/stream.h"

#include <ATen/ops/empty.h>

#include <atomic>

#include "base/core_budget.h"

namespace spar::net {
namespace {

std::atomic<int64_t> graphs_recorded = 0;

class CpuStream final : public Stream {
 public:
  at::Tensor HostMemory(int64_t bytes) override {
    return at::empty({bytes}, at::kByte);
  }
  void Run(Work work) override { work(); }
  void Mark(int /*event*/) override {}

 private:
  void Record(int /*key*/, Work work) override { work(); }
  void Play(int /*key*/, Work work) override { work(); }
  bool Reached(int /*event*/) override { return true; }
  void Sleep(int /*event*/) override {}
};

}  // namespace

void Stream::Replay(int key, Work work) {
  if (recorded_.contains(key)) {
    Play(key, work);
    return;
  }
  Record(key, work);
  recorded_.insert(key);
  ++graphs_recorded;
}

void Stream::Await(int event) {
  if (Reached(event)) return;
  const CoreBudget::Pause pause;
  Sleep(event);
}

int64_t Stream::GraphsRecorded() { return graphs_recorded; }

std::unique_ptr<Stream> NewCpuStream() { return std::make_unique<CpuStream>(); }

}  // namespace spar::net
