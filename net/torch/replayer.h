#ifndef SPAR_NET_TORCH_REPLAYER_H_
#define SPAR_NET_TORCH_REPLAYER_H_

#include <c10/core/Device.h>

#include <memory>

#include "absl/functional/function_ref.h"

namespace spar {

// Runs the same few pieces of work on a device again and again, for one thread
// at a time. Like LibTorch, it throws its errors.
class Replayer {
 public:
  struct Work {
    absl::FunctionRef<void()> upload;
    // For one key, always the same operations on the same memory of the device.
    // A recording may be played in its place.
    absl::FunctionRef<void()> compute;
    absl::FunctionRef<void()> download;
  };

  virtual ~Replayer() = default;

  // Returns once the device has done all three.
  virtual void Run(int key, const Work& work) = 0;
};

// Records CUDA graphs. Defined only where LibTorch has CUDA.
std::unique_ptr<Replayer> NewCudaReplayer(c10::Device device);

}  // namespace spar

#endif  // SPAR_NET_TORCH_REPLAYER_H_
