// For a LibTorch without CUDA.

#include <stdexcept>

#include "net/backends/torch/gpu_driver.h"

namespace spar::net::gpu_driver {
namespace {

[[noreturn]] void Refuse() { throw std::logic_error("this build has no CUDA"); }

}  // namespace

int Count() { return 0; }
Gpu Describe(int /*index*/) { Refuse(); }
int64_t BytesInUse(int /*index*/) { Refuse(); }
at::Device TensorDevice(int /*index*/) { Refuse(); }
std::unique_ptr<Stream> NewStream(int /*index*/,
                                  Stream::Priority /*priority*/) {
  Refuse();
}
std::shared_ptr<c10d::Backend> NewNccl(
    int /*index*/, const c10::intrusive_ptr<c10d::Store>& /*store*/,
    const GroupOptions& /*group*/) {
  Refuse();
}

}  // namespace spar::net::gpu_driver
