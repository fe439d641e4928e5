#include "learner/settled_config.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "learner/config_edits.h"
#include "learner/storage/game_log.h"
#include "learner/storage/run_folder.h"
#include "learner/training/schedule.h"
#include "net/backends/torch/devices.h"

namespace spar::learner {

absl::StatusOr<SettledConfig> SettledConfig::ForNewRun(
    const LearnerOptions& options) {
  SettledConfig settled(options);
  SPAR_RETURN_IF_ERROR(settled.ReadSource());
  SPAR_ASSIGN_OR_RETURN(const std::optional<net::Gpu> gpu,
                        net::FindGpu(options.resources.device));
  if (const std::optional<std::string> larger =
          configs::GpuConfigFor(options.config);
      gpu && larger) {
    std::vector<std::string> settings = options.settings;
    settings.insert(settings.begin(), "game=" + options.config);
    SPAR_ASSIGN_OR_RETURN(settled.config_,
                          configs::NewRunConfig(*larger, settings));
    options.notify(absl::StrCat(options.config, " takes the sizes of ", *larger,
                                ", to suit ", gpu->name));
  } else {
    SPAR_ASSIGN_OR_RETURN(
        settled.config_, configs::NewRunConfig(options.config, options.settings,
                                               settled.source_));
  }
  settled.AddAnchors();
  return settled;
}

absl::StatusOr<SettledConfig> SettledConfig::ForResume(
    const LearnerOptions& options, std::span<const std::string> past) {
  const Path stored = RunFolder{options.dir}.config();
  SettledConfig settled(options);
  SPAR_RETURN_IF_ERROR(settled.ReadSource());
  SPAR_RETURN_IF_ERROR(settled.FindEdits(past));
  const auto with = [&](std::span<const std::string> settings) {
    return configs::ResumedConfig(stored, options.config, settings,
                                  settled.source_);
  };
  absl::StatusOr<v1::Config> config = with(settled.settings());
  if (!config.ok() && with(options.settings).ok())
    return settled.RefuseEdit(config.status());
  SPAR_ASSIGN_OR_RETURN(settled.config_, std::move(config));
  options.notify(
      absl::StrCat("resuming with the settings in ", stored.string()));
  settled.AddAnchors();
  return settled;
}

// Only once, as it may be a pipe.
absl::Status SettledConfig::ReadSource() {
  if (std::error_code ignored;
      !configs::IsConfigFile(options_.config) ||
      std::filesystem::equivalent(options_.config,
                                  RunFolder{options_.dir}.config(), ignored))
    return absl::OkStatus();
  SPAR_ASSIGN_OR_RETURN(source_, configs::ReadConfigText(options_.config));
  return absl::OkStatus();
}

absl::Status SettledConfig::FindEdits(std::span<const std::string> past) {
  namespace fs = std::filesystem;
  if (!source_) return absl::OkStatus();
  const RunFolder folder = {options_.dir};
  SPAR_ASSIGN_OR_RETURN(configs::ConfigDraft file,
                        configs::ConfigDraft::Parse(*source_, options_.config));
  SPAR_ASSIGN_OR_RETURN(edits_, FindConfigEdits(folder, std::move(file), past,
                                                options_.settings));
  // With no copy to go by, it may be the run's own config that was edited.
  std::error_code ignored;
  if (edits_.empty() || fs::exists(folder.config_source(), ignored) ||
      fs::last_write_time(options_.config, ignored) >=
          fs::last_write_time(folder.config(), ignored))
    return absl::OkStatus();
  options_.notify(absl::StrCat(
      options_.config, " is older than the run's config, so these need --set: ",
      absl::StrJoin(std::exchange(edits_, {}), " ")));
  return absl::OkStatus();
}

void SettledConfig::AddAnchors() {
  v1::RatingConfig& rating = *config_.mutable_rating();
  for (const std::string& name : options_.anchors) {
    if (std::ranges::count(rating.anchors(), name) == 0)
      rating.add_anchors(name);
  }
}

std::vector<std::string> SettledConfig::settings() const {
  std::vector<std::string> all = edits_;
  all.insert(all.end(), options_.settings.begin(), options_.settings.end());
  return all;
}

absl::Status SettledConfig::CheckEditsFit(const net::Architecture& present,
                                          const Game& game) const {
  if (edits_.empty()) return absl::OkStatus();
  const RunFolder folder = {options_.dir};
  SPAR_ASSIGN_OR_RETURN(const v1::Config before,
                        configs::StoredConfig(folder.config()));
  SPAR_ASSIGN_OR_RETURN(const GameTotals totals,
                        GameLog::Count(FileSystem::Real(), folder.games()));
  const auto size_in = [&totals](const v1::Config& config) {
    return configs::ArchitectureOf(
        config.networks(StageAt(config, totals.games)));
  };
  if (size_in(config_) == size_in(before)) return absl::OkStatus();
  const absl::Status growth =
      configs::CheckGrowth(present, size_in(config_), game);
  return growth.ok() ? growth : RefuseEdit(growth);
}

absl::Status SettledConfig::RefuseEdit(const absl::Status& cause) const {
  return absl::InvalidArgumentError(absl::StrCat(
      options_.config, " has an edit that does not fit the run in ",
      options_.dir.string(), ": ", cause.message(),
      "; undo it, or choose another --dir"));
}

absl::Status SettledConfig::Store() const {
  const RunFolder folder = {options_.dir};
  SPAR_RETURN_IF_ERROR(
      WriteFileAtomically(folder.config(), configs::FormatConfig(config_)));
  for (const std::string& edit : edits_)
    options_.notify(absl::StrCat(options_.config, " has changed: ", edit));
  return source_ ? WriteFileAtomically(folder.config_source(), *source_)
                 : absl::OkStatus();
}

}  // namespace spar::learner
