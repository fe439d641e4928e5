// The one file that needs CUDA's headers.

#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <cuda_runtime_api.h>

#include <map>
#include <memory>

#include "absl/base/no_destructor.h"
#include "absl/synchronization/mutex.h"
#include "net/torch/replayer.h"

namespace spar {
namespace {

// LibTorch records one graph at a time, and its register of graphs has no lock.
ABSL_CONST_INIT absl::Mutex recording_mutex(absl::kConstInit);

// All of a device's graphs play on one stream, because they share working
// memory. Nothing else may use the stream on which they are recorded.
struct Streams {
  c10::cuda::CUDAStream playing;
  c10::cuda::CUDAStream recording;
};

Streams StreamsOf(c10::DeviceIndex device) {
  static absl::NoDestructor<std::map<c10::DeviceIndex, Streams>> all;
  const absl::MutexLock lock(recording_mutex);
  if (!all->contains(device)) {
    const auto next = [&] {
      return c10::cuda::getStreamFromPool(/*isHighPriority=*/true, device);
    };
    all->emplace(device, Streams{next(), next()});
  }
  return all->at(device);
}

class CudaReplayer final : public Replayer {
 public:
  explicit CudaReplayer(c10::Device device)
      : streams_(StreamsOf(device.index())),
        pool_(at::cuda::graph_pool_handle()) {
    const c10::cuda::CUDAGuard guard(device);
    // The weights and buffers were written on the default stream.
    c10::cuda::getDefaultCUDAStream().synchronize();
    // A thread that waits for this event sleeps, and leaves its core to search.
    C10_CUDA_CHECK(cudaEventCreateWithFlags(
        &finished_, cudaEventBlockingSync | cudaEventDisableTiming));
  }

  ~CudaReplayer() override {
    C10_CUDA_CHECK_WARN(cudaEventDestroy(finished_));
    const absl::MutexLock lock(recording_mutex);
    graphs_.clear();
  }

  void Run(int key, const Work& work) override {
    std::unique_ptr<at::cuda::CUDAGraph>& graph = graphs_[key];
    if (graph == nullptr) graph = Record(work.compute);
    const c10::cuda::CUDAStreamGuard guard(streams_.playing);
    work.upload();
    graph->replay();
    work.download();
    C10_CUDA_CHECK(cudaEventRecord(finished_, streams_.playing));
    C10_CUDA_CHECK(cudaEventSynchronize(finished_));
  }

 private:
  std::unique_ptr<at::cuda::CUDAGraph> Record(
      absl::FunctionRef<void()> compute) {
    const absl::MutexLock lock(recording_mutex);
    const c10::cuda::CUDAStreamGuard guard(streams_.recording);
    // cuDNN and cuBLAS set themselves up on first use, which cannot be
    // recorded.
    compute();
    streams_.recording.synchronize();
    auto graph = std::make_unique<at::cuda::CUDAGraph>();
    // Other threads go on playing and training meanwhile.
    graph->capture_begin(pool_, cudaStreamCaptureModeThreadLocal);
    try {
      compute();
    } catch (...) {
      graph->capture_end();  // Or the stream would stay in capture for good.
      throw;
    }
    graph->capture_end();
    streams_.recording.synchronize();
    return graph;
  }

  Streams streams_;
  c10::cuda::MempoolId_t pool_;
  cudaEvent_t finished_ = nullptr;
  std::map<int, std::unique_ptr<at::cuda::CUDAGraph>> graphs_;
};

}  // namespace

std::unique_ptr<Replayer> NewCudaReplayer(c10::Device device) {
  return std::make_unique<CudaReplayer>(device);
}

}  // namespace spar
