#ifndef SPAR_TESTS_SUPPORT_SIMULATED_KERNELS_H_
#define SPAR_TESTS_SUPPORT_SIMULATED_KERNELS_H_

#include <functional>
#include <string>

namespace spar::net {

// Copies a kernel's arguments, and returns the work of a launch with them.
using SimulatedKernel = std::function<std::function<void()>(
    int blocks, int shared_bytes, const void* arguments)>;

// One of net/backends/cuda/kernels/, compiled for the CPU. Of the networks,
// there are only the tests' shapes. Shared memory starts as NaNs, and each warp
// runs as far ahead of the next as the barriers let it.
SimulatedKernel FindSimulatedKernel(const std::string& type);

}  // namespace spar::net

#endif  // SPAR_TESTS_SUPPORT_SIMULATED_KERNELS_H_
