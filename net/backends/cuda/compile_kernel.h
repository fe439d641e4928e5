#ifndef SPAR_NET_BACKENDS_CUDA_COMPILE_KERNEL_H_
#define SPAR_NET_BACKENDS_CUDA_COMPILE_KERNEL_H_

#include <nvrtc.h>

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "net/backends/cuda/kernel_sources.h"

namespace spar::net {

inline constexpr const char* kKernelEntry = "Entry";

// The machine code of the kernel `type` of kernels/, for a compute capability
// such as 90. Throws its errors.
inline std::string CompileKernel(const std::string& type, int capability) {
  std::string text;
  std::vector<const char*> paths;
  std::vector<const char*> headers;
  for (const KernelSource& source : KernelSources()) {
    text += std::string("#include \"") + source.path + "\"\n";
    paths.push_back(source.path);
    headers.push_back(source.text);
  }
  text += "using namespace spar::net::kernels; using Kernel = " + type + R"(;
      extern "C" __global__ void
      __launch_bounds__(kThreads, Kernel::kBlocksPerMultiprocessor)
      Entry(const Kernel::Arguments arguments) { Kernel::Run(arguments); })";

  const auto check = [&](nvrtcResult result, const std::string& log = "") {
    if (result == NVRTC_SUCCESS) return;
    throw std::runtime_error("cannot compile " + type + ": " +
                             nvrtcGetErrorString(result) + " " + log);
  };
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, text.c_str(), "kernel.cu",
                           static_cast<int>(paths.size()), headers.data(),
                           paths.data()));
  const absl::Cleanup destroy = [&] { nvrtcDestroyProgram(&program); };
  const std::string target = "-arch=sm_" + std::to_string(capability);
  const std::array options = {"-std=c++20", "-default-device", target.c_str()};
  const nvrtcResult result =
      nvrtcCompileProgram(program, options.size(), options.data());
  size_t size = 0;
  check(nvrtcGetProgramLogSize(program, &size));
  std::string log(size, '\0');
  check(nvrtcGetProgramLog(program, log.data()));
  check(result, log);
  check(nvrtcGetCUBINSize(program, &size));
  std::string code(size, '\0');
  check(nvrtcGetCUBIN(program, code.data()));
  return code;
}

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_CUDA_COMPILE_KERNEL_H_
