#include "learner/storage/audit.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "configs/run_config.h"
#include "games/registry.h"
#include "learner/gating/standings.h"
#include "learner/ratings/run_ratings.h"
#include "learner/storage/audit_log.h"
#include "learner/storage/checkpoint.h"
#include "learner/storage/database/ledger.h"
#include "learner/storage/retention.h"
#include "learner/storage/run_lock.h"
#include "learner/training/training.h"
#include "net/model/model_file.h"

namespace spar {
namespace {

bool IsThere(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// The order of its checks suits a live run: what the ledger says is read before
// the files that must bear it out.
class RunAuditor {
 public:
  RunAuditor(RunFolder folder, const AuditOptions& options, bool live)
      : folder_(std::move(folder)), options_(options), live_(live) {}

  Audit Run() && {
    Record(folder_.config(), CheckConfig());
    CheckLedger();
    Record(folder_.best(), CheckBest());
    Record(folder_.checkpoint(), CheckCheckpoint());
    for (const Candidate& candidate : candidates_) {
      if (options_.stop.stop_requested()) break;
      Record(folder_.model(candidate.number), CheckStored(candidate.number));
    }
    const v1::RetentionConfig& limits = config_.retention();
    AuditLog(folder_.games(),
             {.game = options_.replay_games ? game_.get() : nullptr,
              .least_games = least_games_,
              .may_be_pruned = game_limit_changed_ || limits.keep_games() > 0 ||
                               limits.max_game_megabytes() > 0,
              .live = live_},
             options_, audit_);
    return std::move(audit_);
  }

 private:
  void Record(const Path& path, const absl::Status& status) {
    if (status.ok()) return;
    const bool named = absl::StrContains(status.message(), path.string());
    audit_.problems.push_back(
        absl::StrCat(named ? "" : path.string() + ": ", status.message()));
  }

  absl::Status CheckConfig() {
    SPAR_ASSIGN_OR_RETURN(config_, StoredConfig(folder_.config()));
    SPAR_ASSIGN_OR_RETURN(game_, MakeGame(config_.game()));
    return ResumedConfig(folder_.config(), config_.game(), {}).status();
  }

  void CheckLedger() {
    const auto copied = Ledger::Of(Database::FromFile(folder_.ledger()));
    const auto logged = Ledger::Of(ReadLedgerLog(folder_));
    Record(folder_.ledger(),
           copied.ok() ? (*copied)->Check() : copied.status());
    if (IsThere(folder_.ledger_log()))  // run.db is enough without it.
      Record(folder_.ledger_log(),
             logged.ok() ? (*logged)->Check() : logged.status());
    // Whatever fails here has just been reported.
    if (const auto& ledger = logged.ok() ? logged : copied; ledger.ok())
      NoteLedger(**ledger).IgnoreError();
  }

  absl::Status NoteLedger(Ledger& ledger) {
    SPAR_ASSIGN_OR_RETURN(candidates_, ledger.Candidates());
    best_ = BestNumber(candidates_);
    SPAR_ASSIGN_OR_RETURN(least_games_, ledger.GamesLastSeen());
    SPAR_ASSIGN_OR_RETURN(const auto settings, ledger.Settings());
    for (const std::string& setting : settings) {
      model_limit_changed_ |= absl::StrContains(setting, "keep_models");
      game_limit_changed_ |= absl::StrContains(setting, "keep_games") ||
                             absl::StrContains(setting, "max_game_");
    }
    return absl::OkStatus();
  }

  absl::Status CheckFits(const Model& model) const {
    if (game_ == nullptr || model.encoding == game_->encoding())
      return absl::OkStatus();
    return absl::DataLossError(absl::StrCat(
        "this network for ", model.game,
        " does not have the inputs and outputs of ", game_->name()));
  }

  absl::Status CheckStored(int64_t number) {
    const absl::StatusOr<Model> model = LoadModel(folder_.model(number));
    // A live run's best and latest move on.
    const bool needed =
        live_ ? IsLandmark(number)
              : IsIndispensable(number, best_, candidates_.back().number);
    // Retention takes the oldest first, but for one that is the best just then.
    const bool may_be_pruned =
        (config_.retention().keep_models() > 0 || model_limit_changed_) &&
        (live_ || !past_the_pruned_);
    if (absl::IsNotFound(model.status()) && may_be_pruned && !needed)
      return absl::OkStatus();
    if (!needed && !candidates_[number].promoted()) past_the_pruned_ = true;
    SPAR_RETURN_IF_ERROR(model.status());
    ++audit_.models;
    return CheckFits(*model);
  }

  absl::Status CheckBest() {
    if (candidates_.empty()) return absl::OkStatus();
    SPAR_ASSIGN_OR_RETURN(const Model copy, LoadModel(folder_.best()));
    // If the original is damaged, that is reported in its turn.
    const absl::StatusOr<Model> best = LoadModel(folder_.model(best_));
    if (live_ || !best.ok() || copy == *best) return CheckFits(copy);
    const auto ousted = LoadModel(folder_.model(candidates_[best_].opponent));
    if (!ousted.ok() || copy != *ousted)
      return absl::DataLossError(absl::StrCat("it is not network ", best_));
    audit_.notes.push_back(
        absl::StrCat(folder_.best().string(),
                     ": it is one promotion behind, until the next learner"));
    return absl::OkStatus();
  }

  absl::Status CheckCheckpoint() {
    SPAR_ASSIGN_OR_RETURN(const std::optional<v1::Checkpoint> saved,
                          ReadCheckpoint(folder_.checkpoint()));
    if (!saved) {
      audit_.notes.push_back(absl::StrCat(
          folder_.checkpoint().string(),
          ": there is none, so a resume starts from the last stored network"));
      return absl::OkStatus();
    }
    SPAR_ASSIGN_OR_RETURN(const Model model, ParseModel(saved->model()));
    SPAR_RETURN_IF_ERROR(CheckFits(model));
    return Training::Resume(config_, *saved, {.device = "cpu"}, /*seed=*/0)
        .status();
  }

  const RunFolder folder_;
  const AuditOptions& options_;
  const bool live_;
  Audit audit_;

  v1::Config config_;
  std::shared_ptr<const Game> game_;  // Null if the config is damaged.
  std::vector<Candidate> candidates_;
  int64_t best_ = 0;
  int64_t least_games_ = 0;
  bool past_the_pruned_ = false;
  // By --set, so that a limit which is off now may once have been on.
  bool model_limit_changed_ = false;
  bool game_limit_changed_ = false;
};

}  // namespace

absl::StatusOr<Audit> AuditRun(const RunFolder& folder,
                               const AuditOptions& options) {
  if (!folder.HoldsRun() && !IsThere(folder.ledger())) {
    return absl::NotFoundError(
        absl::StrCat(folder.dir.string(), " is not a run folder"));
  }
  const bool live = RunLock::IsHeld(folder);
  Audit audit = RunAuditor(folder, options, live).Run();
  // A learner that has started meanwhile may have pruned or promoted.
  if (!audit.problems.empty() && !live && RunLock::IsHeld(folder))
    audit = RunAuditor(folder, options, /*live=*/true).Run();
  if (options.stop.stop_requested())
    return absl::CancelledError("stopped before the check was complete");
  return audit;
}

}  // namespace spar
