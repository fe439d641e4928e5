#include "net/backends/gpu.h"

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status.h"

namespace spar::net {
namespace {

constexpr std::string_view kGpuFailurePayload = "spar/gpu-failure";

}  // namespace

absl::StatusOr<std::optional<int>> GpuIndexOf(std::string_view device,
                                              int gpus) {
  if (device == "cpu" || (device == "auto" && gpus == 0)) return std::nullopt;
  int index = 0;
  std::string_view number = device;
  if (device != "auto" && device != "cuda" &&
      !(absl::ConsumePrefix(&number, "cuda:") &&
        absl::SimpleAtoi(number, &index) && index >= 0)) {
    return BadInput("there is no device \"", device,
                    "\"; use auto, cpu, cuda or cuda:N");
  }
  if (index < gpus) return index;
  if (gpus > 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        "there is no device ", device, "; the last GPU is cuda:", gpus - 1));
  }
  return absl::FailedPreconditionError(
      absl::StrCat("device ", device,
                   " needs an NVIDIA GPU and a build of Spar with CUDA; use "
                   "--device cpu"));
}

absl::Status GpuFailure(std::string_view message) {
  absl::Status status = absl::InternalError(message);
  status.SetPayload(kGpuFailurePayload, absl::Cord());
  return status;
}

bool IsGpuFailure(const absl::Status& status) {
  return status.GetPayload(kGpuFailurePayload).has_value();
}

}  // namespace spar::net
