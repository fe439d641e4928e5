#ifndef SPAR_NET_BACKENDS_CUDA_KERNEL_SOURCES_H_
#define SPAR_NET_BACKENDS_CUDA_KERNEL_SOURCES_H_

#include <span>

namespace spar::net {

struct KernelSource {
  const char* path;  // As it is included.
  const char* text;
};

// The files of kernels/, which are built into the program.
std::span<const KernelSource> KernelSources();

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_CUDA_KERNEL_SOURCES_H_
