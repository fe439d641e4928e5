#include "learner/monitoring/run_status.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "learner/gating/standings.h"
#include "learner/monitoring/stall.h"
#include "learner/storage/checkpoint.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_lock.h"

namespace spar::learner {
namespace {

v1::Checkpoint SavedProgress(const RunFolder& folder,
                             std::span<const Candidate> candidates,
                             const Notify& notify) {
  auto saved = ReadCheckpoint(folder.checkpoint());
  if (!saved.ok()) notify(saved.status().message());
  if (auto found = std::move(saved).value_or(std::nullopt))
    return *std::move(found);
  v1::Checkpoint stand_in;
  if (!candidates.empty())
    stand_in.mutable_progress()->set_steps(candidates.back().stored_at.steps);
  return stand_in;
}

}  // namespace

void DescribeProgress(const GameTotals& totals,
                      const v1::TrainingProgress& progress,
                      v1::RunStatus& status) {
  status.set_games(totals.games);
  status.set_positions(totals.positions);
  status.set_trainable_positions(totals.trainable_positions);
  status.set_steps(progress.steps());
  status.set_samples(progress.samples());
  status.set_learning_rate(progress.learning_rate());
  *status.mutable_losses() = progress.losses();
  status.set_rollbacks(progress.rollbacks());
  status.set_blocks(progress.blocks());
  status.set_channels(progress.channels());
}

absl::StatusOr<v1::RunStatus> ReadRunStatus(const RunFolder& folder,
                                            const Notify& notify) {
  if (!folder.HoldsRun()) {
    return absl::NotFoundError(
        absl::StrCat(folder.dir.string(), " is not a run folder"));
  }
  SPAR_ASSIGN_OR_RETURN(const v1::Config config,
                        configs::StoredConfig(folder.config()));
  SPAR_ASSIGN_OR_RETURN(const auto database, RunDatabase::Read(folder));
  SPAR_ASSIGN_OR_RETURN(const auto candidates, database->Candidates());
  SPAR_ASSIGN_OR_RETURN(const GameTotals totals,
                        GameLog::Count(FileSystem::Real(), folder.games()));
  const v1::Checkpoint saved = SavedProgress(folder, candidates, notify);

  v1::RunStatus status;
  status.set_game(config.game());
  status.set_run_id(database->run_id());
  status.set_live(RunLock::IsHeld(folder));
  // After a crash, the last candidate may be newer than the checkpoint.
  status.set_seconds(
      std::max(saved.seconds(),
               candidates.empty() ? 0 : candidates.back().stored_at.seconds));
  status.set_rejected_games(saved.rejected_games());
  DescribeProgress(totals, saved.progress(), status);
  DescribeStandings(candidates, folder, status);
  if (candidates.empty()) return status;

  SPAR_ASSIGN_OR_RETURN(const BoutResults bouts,
                        database->Bouts(config.gate().visits()));
  DescribeRatings(RunRatings(candidates, bouts), config.rating(), status);
  SPAR_RETURN_IF_ERROR(DescribeStall(config.gate(), candidates,
                                     /*has_evaluator=*/std::nullopt, *database,
                                     status));
  return status;
}

}  // namespace spar::learner
