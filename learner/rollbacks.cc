#include "learner/rollbacks.h"

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "learner/open_run.h"
#include "learner/starting_point.h"

namespace spar {

absl::Status Rollbacks::RollBack(OpenRun& run, std::string_view cause,
                                 const Notify& notify) {
  SPAR_ASSIGN_OR_RETURN(
      v1::Checkpoint saved,
      LastSavedPoint(run.folder, run.config, run.gate->candidates().back()));
  const int limit = run.config.training().max_rollbacks();
  const bool giving_up = ++in_a_row_ > limit;
  // The trouble may lie in the saved optimiser, or in the weights beside it.
  if (in_a_row_ > 1 && !giving_up) saved.clear_trainer();
  SPAR_RETURN_IF_ERROR(run.training->RollBack(saved));
  last_at_step_ = run.training->progress().steps();
  if (giving_up) {
    return absl::AbortedError(absl::StrFormat(
        "training diverged after %d rollbacks in a row: %s. The run keeps its "
        "weights of step %d; resume it with a lower --set "
        "training.learning_rate",
        limit, cause, saved.progress().steps()));
  }
  notify(
      absl::StrFormat("%s; rolled back to the weights of step %d%s", cause,
                      saved.progress().steps(),
                      saved.trainer().empty() ? ", with a new optimiser" : ""));
  return absl::OkStatus();
}

}  // namespace spar
