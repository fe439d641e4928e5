#include "net/backends/torch/runtime.h"

#include <ATen/Parallel.h>
#include <c10/core/AutogradState.h>

#include <exception>

#include "absl/base/call_once.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/memory.h"
#include "base/status.h"
#include "base/usage.h"
#include "net/backends/torch/gpu_driver.h"

namespace spar::net {
namespace {

// OpenMP and MKL keep their thread counts for each calling thread.
void ConfineToThisThread() {
  static absl::once_flag once;
  absl::call_once(once, [] { at::set_num_threads(1); });
  at::internal::lazy_init_num_threads();
  c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
}

// Of CUDA and its libraries, only some errors have a class of their own.
absl::Status StatusOf(std::string_view error) {
  const std::string_view cause = error.substr(0, error.find('\n'));
  const auto says = [cause](auto... words) {
    return (absl::StrContains(cause, words) || ...);
  };
  if (says("CUDA out of memory", "CUDA error: out of memory", "ALLOC_FAILED",
           "ALLOCATION_FAILED")) {
    return GpuFailure(absl::StrCat(
        "the GPU is out of memory; free it of other programs, or use a smaller "
        "network or training.batch_size: ",
        cause));
  }
  if (says("CUDA error", "CUDA driver error", "EXECUTION_FAILED") &&
      !says("NOT_SUPPORTED")) {
    return GpuFailure(absl::StrCat("the GPU has failed: ", cause));
  }
  return absl::InternalError(absl::StrCat("LibTorch: ", cause));
}

}  // namespace

absl::StatusOr<std::optional<Gpu>> FindGpu(std::string_view device) {
  if (device == "cpu") return std::nullopt;  // Without starting CUDA.
  SPAR_ASSIGN_OR_RETURN(const std::optional<int> index,
                        GpuIndexOf(device, gpu_driver::Count()));
  if (!index) return std::nullopt;
  std::optional<Gpu> gpu;
  SPAR_RETURN_IF_ERROR(RunTorch([&] { gpu = gpu_driver::Describe(*index); }));
  return gpu;
}

absl::StatusOr<DeviceUsage> UsageOf(std::string_view device) {
  SPAR_ASSIGN_OR_RETURN(const std::optional<Gpu> gpu, FindGpu(device));
  DeviceUsage usage = {.graphs = Stream::GraphsRecorded()};
  SPAR_RETURN_IF_ERROR(RunTorch([&] {
    usage.bytes =
        gpu ? gpu_driver::BytesInUse(gpu->index) : ResidentBytes().value_or(0);
  }));
  return usage;
}

absl::StatusOr<Device> Device::Find(std::string_view name) {
  SPAR_ASSIGN_OR_RETURN(std::optional<Gpu> gpu, FindGpu(name));
  return Device{std::move(gpu)};
}

at::Device Device::tensors() const {
  return gpu ? gpu_driver::TensorDevice(gpu->index) : at::Device(at::kCPU);
}

std::unique_ptr<Stream> Device::NewStream(Stream::Priority priority) const {
  if (!gpu) return NewCpuStream();
  StartGpuClock(gpu->index);
  return gpu_driver::NewStream(gpu->index, priority);
}

TorchTensors TensorsOf(const Model& model, at::Device device) {
  TorchTensors tensors;
  for (const auto& [name, tensor] : model.tensors)
    tensors[name] = Borrow(tensor.values).view(tensor.shape).clone().to(device);
  return tensors;
}

absl::Status RunTorch(absl::FunctionRef<void()> work) {
  try {
    ConfineToThisThread();
    work();
    return absl::OkStatus();
  } catch (const c10::Error& error) {
    return StatusOf(error.what_without_backtrace());
  } catch (const std::exception& error) {
    return StatusOf(error.what());
  }
}

}  // namespace spar::net
