#ifndef SPAR_NET_BACKENDS_KERNEL_SHAPE_H_
#define SPAR_NET_BACKENDS_KERNEL_SHAPE_H_

#include "absl/status/statusor.h"
#include "base/encoding.h"
#include "net/backends/cuda/kernels/arguments.h"
#include "net/backends/gpu.h"
#include "net/model/architecture.h"

namespace spar::net {

// The constants of cuda/kernels/network.h, or why it cannot run this network.
absl::StatusOr<kernels::NetworkShape> KernelShape(
    const Architecture& architecture, const Encoding& board, const Gpu& gpu);

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_KERNEL_SHAPE_H_
