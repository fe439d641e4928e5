#include "tests/support/simulated_gpu.h"

#include <ATen/core/LegacyTypeDispatch.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <torch/library.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "net/backends/torch/gpu_driver.h"

namespace spar::net {
namespace {

// LibTorch leaves this key free. It comes after autograd, and so sees the
// operations of a backward pass too.
constexpr c10::DispatchKey kWatch = c10::DispatchKey::Fake;

std::vector<at::Tensor> TensorsIn(const torch::jit::Stack& values) {
  std::vector<at::Tensor> tensors;
  for (const c10::IValue& value : values) {
    if (value.isTensor()) tensors.push_back(value.toTensor());
    if (value.isTensorList())
      std::ranges::copy(value.toTensorVector(), std::back_inserter(tensors));
  }
  std::erase_if(tensors, [](const at::Tensor& t) { return !t.defined(); });
  return tensors;
}

struct Operation {
  // Does it again, into the same results.
  void Repeat() const {
    const c10::impl::ExcludeDispatchKeyGuard unwatched(kWatch);
    const at::AutoDispatchBelowADInplaceOrView untracked;
    torch::jit::Stack stack = arguments;
    op.callBoxed(stack);
    const std::vector<at::Tensor> fresh = TensorsIn(stack);
    for (size_t i = 0; i < results.size(); ++i) {
      if (!results[i].is_alias_of(fresh[i])) results[i].copy_(fresh[i]);
    }
  }

  c10::OperatorHandle op;
  torch::jit::Stack arguments;
  std::vector<at::Tensor> results;
};

bool IsView(const c10::FunctionSchema& schema) {
  if (schema.returns().empty()) return false;
  const c10::AliasInfo* alias = schema.returns()[0].alias_info();
  return alias != nullptr && !alias->isWrite();
}

// A view with gaps, as of a gradient, is copied or gets a slower kernel.
void CheckAlignment(std::string_view name, const torch::jit::Stack& arguments) {
  if (!absl::StrContains(name, "batch_norm") &&
      !absl::StrContains(name, "convolution") && !absl::StrContains(name, "mm"))
    return;
  for (const at::Tensor& tensor : TensorsIn(arguments)) {
    if (!tensor.is_non_overlapping_and_dense()) continue;
    TORCH_CHECK(reinterpret_cast<uintptr_t>(tensor.data_ptr()) % 16 == 0,
                "CUDA error: misaligned address in ", name);
  }
}

// Memory that LibTorch does not own stands for the host's.
void CheckRecordable(std::string_view name,
                     const torch::jit::Stack& arguments) {
  const auto on_host = [](const at::Tensor& tensor) {
    return !tensor.storage().resizable();
  };
  TORCH_CHECK(name != "aten::_local_scalar_dense" && name != "aten::nonzero" &&
                  std::ranges::none_of(TensorsIn(arguments), on_host),
              "CUDA error: ", name, " is not permitted in a recording");
}

class SimulatedStream;
thread_local SimulatedStream* current_stream = nullptr;

class SimulatedStream final : public Stream {
 public:
  SimulatedStream() { ++gpu_.streams; }
  ~SimulatedStream() override { --gpu_.streams; }

  at::Tensor HostMemory(int64_t bytes) override {
    const at::Tensor owner = at::empty({bytes}, at::kByte);
    return at::from_blob(
        owner.data_ptr(), {bytes}, [owner](void* /*memory*/) {}, at::kByte);
  }

  void Run(Work work) override {
    TORCH_CHECK(gpu_.plays_left > 0, gpu_.error);
    const absl::Cleanup restore = [outer =
                                       std::exchange(current_stream, this)] {
      current_stream = outer;
    };
    const c10::impl::IncludeDispatchKeyGuard watched(kWatch);
    work();
  }

  void Mark(int event) override { marks_[event] = done_ + std::ssize(queue_); }

  void Dispatch(const c10::OperatorHandle& op, torch::jit::Stack& stack) {
    const c10::impl::ExcludeDispatchKeyGuard unwatched(kWatch);
    const std::string& name = op.schema().name();
    if (IsView(op.schema())) {
      op.callBoxed(stack);
      return;
    }
    Operation operation{op, stack, {}};
    CheckAlignment(name, stack);
    if (recording_ != nullptr) {
      CheckRecordable(name, stack);
    } else if (name == "aten::copy_" && stack.back().toBool()) {
      queue_.emplace_back([operation] { operation.Repeat(); });
      stack.resize(1);
      return;
    }
    RunUpTo(done_ + std::ssize(queue_));
    op.callBoxed(stack);
    operation.results = TensorsIn(stack);
    if (recording_ != nullptr) recording_->push_back(std::move(operation));
  }

 private:
  void Record(int key, Work work) override {
    recording_ = &graphs_[key];
    const absl::Cleanup stop = [this] { recording_ = nullptr; };
    Run(work);
  }

  void Play(int key, Work /*work*/) override {
    TORCH_CHECK(gpu_.plays_left-- > 0, gpu_.error);
    if (gpu_.skips_graphs) return;
    queue_.emplace_back([&graph = graphs_.at(key)] {
      for (const Operation& operation : graph) operation.Repeat();
    });
  }

  bool Reached(int event) override { return done_ >= marks_[event]; }

  void Sleep(int event) override {
    gpu_.on_wait();
    RunUpTo(marks_[event]);
  }

  void RunUpTo(int64_t mark) {
    for (; done_ < mark; ++done_, queue_.pop_front()) queue_.front()();
  }

  SimulatedGpu& gpu_ = SimulatedGpu::Get();
  std::map<int, std::vector<Operation>> graphs_;
  std::vector<Operation>* recording_ = nullptr;
  std::deque<std::function<void()>> queue_;
  int64_t done_ = 0;
  std::array<int64_t, kEvents> marks_ = {};
};

void Watch(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  if (current_stream != nullptr) {
    current_stream->Dispatch(op, *stack);
    return;
  }
  // Gloo's threads take on their caller's dispatch keys.
  const c10::impl::ExcludeDispatchKeyGuard unwatched(kWatch);
  op.callBoxed(stack);
}

TORCH_LIBRARY_IMPL(_, Fake, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<Watch>());
}

}  // namespace

SimulatedGpu& SimulatedGpu::Get() {
  static SimulatedGpu* const gpu = [] {
    auto* made = new SimulatedGpu;
    if (const char* plays = std::getenv("SPAR_SIMULATED_GPU_PLAYS"))
      made->plays_left = std::stoll(plays);
    if (const char* error = std::getenv("SPAR_SIMULATED_GPU_ERROR"))
      made->error = error;
    return made;
  }();
  return *gpu;
}

namespace gpu_driver {

int Count() {
  const char* count = std::getenv("SPAR_SIMULATED_GPUS");
  return count != nullptr ? std::stoi(count) : 1;
}
Gpu Describe(int index) {
  return {.index = index,
          .name = "a simulated GPU",
          .memory_bytes = int64_t{40} << 30,
          .id = std::to_string(index)};
}
int64_t BytesInUse(int /*index*/) { return 0; }
at::Device TensorDevice(int /*index*/) { return at::kCPU; }
std::unique_ptr<Stream> NewStream(int /*index*/,
                                  Stream::Priority /*priority*/) {
  return std::make_unique<SimulatedStream>();
}
std::shared_ptr<c10d::Backend> NewNccl(
    int /*index*/, const c10::intrusive_ptr<c10d::Store>& /*store*/,
    const GroupOptions& /*group*/) {
  return {};
}

}  // namespace gpu_driver
}  // namespace spar::net
