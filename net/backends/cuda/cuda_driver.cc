// The one file that needs CUDA's headers.

#include <ATen/cuda/CUDAGraph.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAFunctions.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#ifdef USE_C10D_NCCL
#include <c10/util/env.h>

#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
#endif

#include "absl/base/call_once.h"
#include "absl/base/no_destructor.h"
#include "absl/strings/match.h"
#include "absl/synchronization/mutex.h"
#include "net/backends/torch/gpu_driver.h"
#include "net/backends/torch/runtime.h"

namespace spar::net::gpu_driver {
namespace {

// Held while a graph is recorded or destroyed, as LibTorch's register of graphs
// has no lock. So it is for calls that wait for the whole device, such as those
// that free memory or set a library up, since they would spoil a recording.
ABSL_CONST_INIT absl::Mutex recording_mutex(absl::kConstInit);

// Of the current device.
std::pair<size_t, size_t> UnusedAndTotalBytes() {
  std::pair<size_t, size_t> bytes;
  C10_CUDA_CHECK(cudaMemGetInfo(&bytes.first, &bytes.second));
  return bytes;
}

// LibTorch's own streams go round in a ring, and so come to be shared. These
// are used again but never destroyed, as LibTorch keeps a cuBLAS workspace and
// cached memory for each stream that it has seen.
class StreamPool {
 public:
  static StreamPool& Of(c10::DeviceIndex device, Stream::Priority priority)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(recording_mutex) {
    using Key = std::pair<c10::DeviceIndex, Stream::Priority>;
    static absl::NoDestructor<std::map<Key, StreamPool>> pools;
    return pools->try_emplace({device, priority}, device, priority)
        .first->second;
  }

  StreamPool(c10::DeviceIndex device, Stream::Priority priority)
      : device_(device), priority_(priority) {}

  c10::cuda::CUDAStream Take() {
    if (idle_.empty()) idle_.push_back(Create());
    const c10::cuda::CUDAStream stream = idle_.back();
    idle_.pop_back();
    return stream;
  }
  void Give(c10::cuda::CUDAStream stream) { idle_.push_back(stream); }

 private:
  c10::cuda::CUDAStream Create() const {
    int lowest = 0;
    int highest = 0;
    C10_CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
    cudaStream_t stream = nullptr;
    // A blocking stream could not be recorded while the default one is in use.
    C10_CUDA_CHECK(cudaStreamCreateWithPriority(
        &stream, cudaStreamNonBlocking,
        priority_ == Stream::Priority::kHigh ? highest : lowest));
    return c10::cuda::getStreamFromExternal(stream, device_);
  }

  c10::DeviceIndex device_;
  Stream::Priority priority_;
  std::vector<c10::cuda::CUDAStream> idle_;
};

// Its graphs are recorded and played on its own stream and are destroyed
// together, so they may share a pool of memory and cuBLAS's workspace, which
// recent LibTorch frees with any one of them.
class CudaStream final : public Stream {
 public:
  // The pool's device must be the current one.
  explicit CudaStream(StreamPool& pool)
      : pool_(pool),
        stream_(pool.Take()),
        graph_memory_(at::cuda::graph_pool_handle()) {
    // A thread that waits for such an event sleeps.
    for (cudaEvent_t& event : events_) {
      C10_CUDA_CHECK(cudaEventCreateWithFlags(
          &event, cudaEventBlockingSync | cudaEventDisableTiming));
    }
  }

  // Errors are dropped: the GPU may be lost, which has been reported already.
  ~CudaStream() override {
    const absl::MutexLock lock(recording_mutex);
    RunTorch([this] { stream_.synchronize(); }).IgnoreError();
    for (cudaEvent_t event : events_) cudaEventDestroy(event);
    graphs_.clear();
    RunTorch([] {
      c10::cuda::CUDACachingAllocator::emptyCache();
    }).IgnoreError();
    pool_.Give(stream_);
  }

  // Freeing LibTorch's own pinned memory would abort once the GPU is lost.
  at::Tensor HostMemory(int64_t bytes) override {
    const c10::cuda::CUDAGuard guard(stream_.device());
    void* memory = nullptr;
    {
      const absl::MutexLock lock(recording_mutex);
      C10_CUDA_CHECK(cudaHostAlloc(&memory, std::max<int64_t>(bytes, 1),
                                   cudaHostAllocPortable));
    }
    const auto release = [](void* pinned) {
      const absl::MutexLock lock(recording_mutex);
      cudaFreeHost(pinned);
    };
    return at::from_blob(memory, {bytes}, release, at::kByte);
  }

  void Run(Work work) override {
    const c10::cuda::CUDAStreamGuard guard(stream_);
    try {
      work();
    } catch (const c10::Error& error) {
      // That is all that LibTorch says if cuDNN met a want of memory or a lost
      // GPU, and asking for the memory finds either.
      if (absl::StrContains(error.msg(), "unable to find an engine")) {
        const auto [unused, total] = UnusedAndTotalBytes();
        TORCH_CHECK(unused > total / 16, "CUDA out of memory for cuDNN");
      }
      throw;
    }
  }

  void Mark(int event) override {
    const c10::cuda::CUDAGuard guard(stream_.device());
    C10_CUDA_CHECK(cudaEventRecord(events_[event], stream_));
  }

 private:
  void Record(int key, Work work) override {
    const absl::MutexLock lock(recording_mutex);
    const c10::cuda::CUDAStreamGuard guard(stream_);
    // cuDNN and cuBLAS set themselves up on first use, which cannot be
    // recorded. This is the time that counts: recording carries nothing out.
    Run(work);
    stream_.synchronize();
    c10::cuda::CUDACachingAllocator::emptyCache();

    at::cuda::CUDAGraph& graph = graphs_[key];
    // Other threads go on playing their graphs meanwhile.
    graph.capture_begin(graph_memory_, cudaStreamCaptureModeThreadLocal);
    try {
      work();
    } catch (...) {
      RunTorch([&] { graph.capture_end(); }).IgnoreError();
      throw;
    }
    graph.capture_end();
  }

  void Play(int key, Work /*work*/) override {
    Run([&] { graphs_.at(key).replay(); });
  }

  bool Reached(int event) override {
    const c10::cuda::CUDAGuard guard(stream_.device());
    const cudaError_t state = cudaEventQuery(events_[event]);
    if (state == cudaErrorNotReady) {
      cudaGetLastError();  // Or the next launch would take it for its own.
      return false;
    }
    C10_CUDA_CHECK(state);
    return true;
  }

  void Sleep(int event) override {
    const c10::cuda::CUDAGuard guard(stream_.device());
    C10_CUDA_CHECK(cudaEventSynchronize(events_[event]));
  }

  StreamPool& pool_;
  c10::cuda::CUDAStream stream_;
  c10::cuda::MempoolId_t graph_memory_;
  std::array<cudaEvent_t, kEvents> events_ = {};
  std::map<int, at::cuda::CUDAGraph> graphs_;
};

std::vector<Gpu> DescribeAll() {
  constexpr int kAmpere = 8;
  std::vector<Gpu> gpus;
  for (int index = 0; index < Count(); ++index) {
    cudaDeviceProp properties = {};
    C10_CUDA_CHECK(cudaGetDeviceProperties(&properties, index));
    gpus.push_back(
        {.index = index,
         .name = properties.name,
         .has_bfloat16 = properties.major >= kAmpere,
         .memory_bytes = static_cast<int64_t>(properties.totalGlobalMem),
         .id = {properties.uuid.bytes, sizeof properties.uuid.bytes}});
  }
  return gpus;
}

}  // namespace

int Count() { return c10::cuda::device_count(); }

Gpu Describe(int index) {
  // Asking takes milliseconds, and this is called for every new network.
  static const absl::NoDestructor gpus(DescribeAll());
  return gpus->at(index);
}

int64_t BytesInUse(int index) {
  const c10::cuda::CUDAGuard guard(TensorDevice(index));
  const auto [unused, total] = UnusedAndTotalBytes();
  return static_cast<int64_t>(total - unused);
}

at::Device TensorDevice(int index) {
  return {at::kCUDA, static_cast<c10::DeviceIndex>(index)};
}

std::unique_ptr<Stream> NewStream(int index, Stream::Priority priority) {
  const at::Device device = TensorDevice(index);
  const absl::MutexLock lock(recording_mutex);
  const c10::cuda::CUDAGuard guard(device);
  at::empty({1}, device);  // LibTorch starts CUDA with its first tensor there.
  return std::make_unique<CudaStream>(StreamPool::Of(device.index(), priority));
}

#ifdef USE_C10D_NCCL
std::shared_ptr<c10d::Backend> NewNccl(
    int index, const c10::intrusive_ptr<c10d::Store>& store,
    const GroupOptions& group) {
  // c10d takes these from the environment alone. Without them, its watchdog
  // ends this process when another member fails, where we want an exception.
  static absl::once_flag once;
  absl::call_once(once, [&group] {
    c10::utils::set_env("TORCH_NCCL_BLOCKING_WAIT", "1");
    c10::utils::set_env("TORCH_NCCL_ASYNC_ERROR_HANDLING", "0");
    c10::utils::set_env("TORCH_NCCL_ENABLE_MONITORING", "0");
    c10::utils::set_env("TORCH_NCCL_DUMP_ON_TIMEOUT", "0");
    // All connections are made now, and none in the middle of a step.
    c10::utils::set_env("NCCL_RUNTIME_CONNECT", "0");
    // A communicator that blocks would wait for ever for a member to connect.
    c10::utils::set_env("TORCH_NCCL_USE_COMM_NONBLOCKING", "1");
    // With many members, that takes longer than any exchange.
    c10::utils::set_env(
        "TORCH_NCCL_NONBLOCKING_TIMEOUT",
        std::to_string(absl::ToInt64Seconds(2 * group.timeout)).c_str());
  });
  // Setting up and aborting both wait for the whole device.
  const absl::ReaderMutexLock lock(recording_mutex);
  const c10::cuda::CUDAGuard guard(TensorDevice(index));
  auto options = c10d::ProcessGroupNCCL::Options::create(
      /*is_high_priority_stream=*/true);
  options->timeout = absl::ToChronoMilliseconds(group.timeout);
  auto nccl = c10::make_intrusive<c10d::ProcessGroupNCCL>(store, group.rank,
                                                          group.size, options);
  nccl->eagerConnectSingleDevice(TensorDevice(index));
  return {nccl.get(), [nccl](c10d::Backend* /*owned*/) {
            // Or its destructor would wait for members that are gone.
            const absl::ReaderMutexLock ending(recording_mutex);
            RunTorch([&] { nccl->abort(); }).IgnoreError();
          }};
}
#else
std::shared_ptr<c10d::Backend> NewNccl(
    int /*index*/, const c10::intrusive_ptr<c10d::Store>& /*store*/,
    const GroupOptions& /*group*/) {
  return {};
}
#endif

}  // namespace spar::net::gpu_driver
