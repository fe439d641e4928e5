#include "learner/monitoring/run_status.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "learner/lineage.h"
#include "learner/monitoring/stall.h"
#include "learner/storage/checkpoint.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_lock.h"
#include "rating/elo.h"

namespace spar::learner {
namespace {

constexpr size_t kHistoryLength = 100;

v1::CandidateStatus Describe(const Candidate& candidate) {
  v1::CandidateStatus status;
  status.set_number(candidate.number);
  status.set_seconds(candidate.stored_at.seconds);
  status.set_games(candidate.stored_at.games);
  status.set_steps(candidate.stored_at.steps);
  status.set_flops(candidate.stored_at.flops);
  status.set_verdict(candidate.verdict);
  status.set_match_games(2 * rating::Total(candidate.pairs));
  status.set_match_score(rating::EstimateElo(candidate.pairs).score);
  if (candidate.points.pairs > 0) {
    status.set_points_per_game(candidate.points.mean());
    status.set_points_error95(
        candidate.points.error95(rating::Stopping::kBySequentialTest));
  }
  return status;
}

void AddStanding(const RunRatings& ratings, v1::CandidateStatus& status) {
  if (const auto& standing = ratings.StandingOf(status.number())) {
    *status.mutable_standing() = *standing;
    status.set_elo(standing->to_first().elo());
  }
}

void DescribeAnchor(const RunRatings& ratings, const std::string& name,
                    v1::AnchorStatus& anchor) {
  const BoutResults::Totals totals = ratings.results().TotalsAgainst(name);
  anchor.set_name(name);
  anchor.set_forfeits(totals.forfeits);
  anchor.set_failure(totals.last_failure);
  if (const auto standing = ratings.StandingOfAnchor(name))
    *anchor.mutable_standing() = *standing;
}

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

void DescribeCandidates(std::span<const Candidate> candidates,
                        const RunFolder& folder, v1::RunStatus& status) {
  if (candidates.empty()) return;
  const auto gated = candidates.subspan(1);
  status.set_candidates(std::ssize(gated));
  status.set_promotions(std::ranges::count_if(gated, &Candidate::promoted));
  status.set_best_network(BestNumber(candidates));
  status.set_best(folder.best().string());
  for (const Candidate& candidate :
       gated.last(std::min(gated.size(), kHistoryLength))) {
    *status.add_history() = Describe(candidate);
  }
}

void DescribeRatings(const RunRatings& ratings, const v1::RatingConfig& config,
                     v1::RunStatus& status) {
  const int best = ratings.rated_best();
  status.set_rated_network(best);
  *status.mutable_standing() = *ratings.StandingOf(best);
  status.set_elo(status.standing().to_first().elo());
  for (v1::CandidateStatus& candidate : *status.mutable_history())
    AddStanding(ratings, candidate);
  for (const Candidate& candidate : ratings.candidates()) {
    if ((IsCurvePoint(candidate.number) || candidate.number == best) &&
        ratings.StandingOf(candidate.number))
      AddStanding(ratings, *status.add_curve() = Describe(candidate));
  }
  int64_t games = 2 * ratings.results().TotalsAgainst("").pairs;
  for (const std::string& name : config.anchors()) {
    DescribeAnchor(ratings, name, *status.add_anchors());
    games += 2 * ratings.results().TotalsAgainst(name).pairs;
  }
  status.set_rating_games(games);
  if (const auto trend = ratings.Trend()) *status.mutable_trend() = *trend;
}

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
  status.set_self_play_flops(totals.flops);
  status.set_training_flops(progress.flops());
  if (progress.has_held_out_losses())
    *status.mutable_held_out_losses() = progress.held_out_losses();
  int64_t positions = totals.trainable_positions;
  for (const v1::Parent& source : ParentsOfKind(status.lineage(), kGamesFrom))
    positions += source.trainable_positions();
  status.set_reuse(static_cast<double>(progress.samples()) /
                   static_cast<double>(std::max<int64_t>(positions, 1)));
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
  status.set_finished(saved.finished());
  status.set_rejected_games(saved.rejected_games());
  status.set_core_seconds(saved.core_seconds());
  status.set_gpu_seconds(saved.gpu_seconds());
  if (saved.has_balance()) *status.mutable_balance() = saved.balance();
  status.set_target_reuse(config.training().reuse());
  SPAR_ASSIGN_OR_RETURN(*status.mutable_lineage(), database->Lineage());
  status.set_borrowing(totals.games == 0 &&
                       !ParentsOfKind(status.lineage(), kGamesFrom).empty());
  DescribeProgress(totals, saved.progress(), status);
  DescribeCandidates(candidates, folder, status);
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
