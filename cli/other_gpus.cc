#include "cli/other_gpus.h"

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "net/backends/torch/devices.h"
#include "trainer/trainer.h"

namespace spar::cli {

absl::StatusOr<std::vector<std::string>> OtherGpus(const std::string& device) {
  std::vector<std::string> others;
  if (device != "auto" && device != "cuda") return others;
  for (int index = 1;; ++index) {
    const std::string next = absl::StrCat("cuda:", index);
    const absl::Status found = net::FindGpu(next).status();
    if (absl::IsFailedPrecondition(found)) return others;
    SPAR_RETURN_IF_ERROR(found);
    others.push_back(next);
  }
}

Task TrainerOn(const std::string& device, const learner::Learner& learner,
               const learner::LearnerOptions& options, CoreBudget& budget) {
  const trainer::WorkerOptions worker = {
      .learner = learner.address(),
      .credentials = options.credentials,
      .device = device,
      .log = [device, notify = options.notify](std::string_view line) {
        notify(absl::StrCat(device, ": ", line));
      }};
  return [worker, &budget](const std::stop_token& stop) {
    return trainer::RunTrainer(worker, budget, stop);
  };
}

}  // namespace spar::cli
