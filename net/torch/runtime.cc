#include "net/torch/runtime.h"

#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>

#include <exception>

#include "absl/base/call_once.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "net/torch/torch_network.h"

namespace spar {
namespace {

int GpuCount() {
  const auto& cuda = at::detail::getCUDAHooks();
  return cuda.hasCUDA() ? cuda.deviceCount() : 0;
}

// OpenMP and MKL keep their thread counts for each calling thread.
void ConfineToThisThread() {
  static absl::once_flag once;
  absl::call_once(once, [] { at::set_num_threads(1); });
  at::internal::lazy_init_num_threads();
}

}  // namespace

bool CudaAvailable() { return GpuCount() > 0; }

absl::StatusOr<at::Device> FindTorchDevice(std::string_view name) {
  if (name == "cpu" || (name == "auto" && !CudaAvailable()))
    return at::Device(at::kCPU);
  int index = 0;
  std::string_view number = name;
  if (name != "auto" && name != "cuda" &&
      !(absl::ConsumePrefix(&number, "cuda:") &&
        absl::SimpleAtoi(number, &index) && index >= 0)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the device is \"", name, "\", but must be auto, cpu, cuda or cuda:N"));
  }
  if (index >= GpuCount()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the device is ", name, ", but CUDA finds ", GpuCount(),
        " GPUs; it needs an NVIDIA driver and a build with SPAR_ENV=cuda"));
  }
  return at::Device(at::kCUDA, static_cast<at::DeviceIndex>(index));
}

absl::Status RunTorch(absl::FunctionRef<void()> work) {
  try {
    ConfineToThisThread();
    work();
    return absl::OkStatus();
  } catch (const c10::Error& error) {
    return absl::InternalError(
        absl::StrCat("LibTorch: ", error.what_without_backtrace()));
  } catch (const std::exception& error) {
    return absl::InternalError(absl::StrCat("LibTorch: ", error.what()));
  }
}

}  // namespace spar
