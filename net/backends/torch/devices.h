#ifndef SPAR_NET_BACKENDS_TORCH_DEVICES_H_
#define SPAR_NET_BACKENDS_TORCH_DEVICES_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "net/backends/gpu.h"

namespace spar::net {

// As GpuIndexOf, among the GPUs that LibTorch can use.
absl::StatusOr<std::optional<Gpu>> FindGpu(std::string_view device);

struct DeviceUsage {
  int64_t bytes = 0;   // In use on a GPU, or resident in this process.
  int64_t graphs = 0;  // That this process has recorded, on any device.
};

absl::StatusOr<DeviceUsage> UsageOf(std::string_view device);

// How LibTorch's operations reach a device.
enum class Execution : uint8_t {
  kByDevice,  // Recorded on a GPU, and plain on the CPU.
  kPlain,     // One by one, and the caller waits for each batch.
  kRecorded,  // As a graph, while the caller builds the next batch.
};

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_DEVICES_H_
