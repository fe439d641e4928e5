// Compiles each kind of kernel with the real NVRTC, for .ci/cuda.

#include <iostream>

#include "net/backends/cuda/compile_kernel.h"

int main() {
  constexpr int kAmpere = 80;
  for (const char* type :
       {"Norm<NormPass::kSums>", "Norm<NormPass::kOutput>",
        "Norm<NormPass::kGradientSums>", "Norm<NormPass::kInputGradient>",
        "Network<NetworkShape{9, 9, 16, 5, 1, 1, 3, 1, 6, 96, 2, 32, 32, 32, "
        "64}>",
        "Network<NetworkShape{8, 8, 32, 3, 4, 0, 3, 0, 2, 16, 0, 16, 16, 16, "
        "64}>"}) {
    std::cout << type << " compiles to "
              << spar::net::CompileKernel(type, kAmpere).size() << " bytes\n";
  }
}
