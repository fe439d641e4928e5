#include "learner/resolved_config.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "configs/config_draft.h"
#include "configs/run_config.h"
#include "learner/storage/game_log.h"
#include "learner/storage/run_folder.h"
#include "learner/training/schedule.h"
#include "net/backends/torch/devices.h"

namespace spar::learner {
namespace {

// With no CONFIG, the run's own stands in.
std::string ArgumentFor(const RunFolder& run, const LearnerOptions& options) {
  return options.config.empty() ? run.config().string() : options.config;
}

// Empty if the settings do not fit it.
std::string ConfigAfter(configs::ConfigDraft draft,
                        std::span<const std::string> settings) {
  for (const std::string& setting : settings) {
    if (!draft.Set(setting).ok()) return "";
  }
  const auto config = draft.Finish();
  return config.ok() ? configs::FormatConfig(*config) : "";
}

// What a user has changed in a config file, each as KEY=VALUE. It compares the
// file with the run's copy of it. A run with no copy compares the fields that
// the file spells out with its own, but for those that its `past` settings have
// changed. Edits that the `later` settings undo are left out.
absl::StatusOr<std::vector<std::string>> FindConfigEdits(
    const RunFolder& folder, configs::ConfigDraft file,
    std::span<const std::string> past, std::span<const std::string> later) {
  SPAR_ASSIGN_OR_RETURN(const configs::ConfigDraft stored,
                        configs::ReadDraft(folder.config()));
  absl::StatusOr<v1::Config> before =
      configs::StoredConfig(folder.config_source());
  const bool has_copy = before.ok();
  if (!has_copy) {
    before = stored.Finish();
    // One may no longer fit the file, as it names a stage that is gone.
    for (const std::string& setting : past) file.Set(setting).IgnoreError();
  }
  SPAR_RETURN_IF_ERROR(before.status());
  SPAR_ASSIGN_OR_RETURN(const v1::Config after, file.Finish());
  std::vector<std::string> edits = configs::Differences(*before, after);

  const std::string unedited = ConfigAfter(stored, later);
  std::erase_if(edits, [&](const std::string& edit) {
    if (!has_copy && !file.SpellsOut(edit.substr(0, edit.find('='))))
      return true;
    configs::ConfigDraft edited = stored;
    return !unedited.empty() && edited.Set(edit).ok() &&
           ConfigAfter(edited, later) == unedited;
  });
  return edits;
}

}  // namespace

absl::StatusOr<ResolvedConfig> ResolvedConfig::ForNewRun(
    const LearnerOptions& options) {
  if (options.fork) return ForFork(options);
  ResolvedConfig resolved(options);
  SPAR_RETURN_IF_ERROR(resolved.ReadSource());
  SPAR_ASSIGN_OR_RETURN(const std::optional<net::Gpu> gpu,
                        net::FindGpu(options.resources.device));
  if (const std::optional<std::string> larger =
          configs::GpuConfigFor(options.config);
      gpu && larger) {
    SPAR_ASSIGN_OR_RETURN(
        resolved.config_,
        configs::NewRunConfigForGpu(options.config, options.settings));
    options.notify(absl::StrCat(options.config, " takes the sizes of ", *larger,
                                ", to suit ", gpu->name));
  } else {
    SPAR_ASSIGN_OR_RETURN(
        resolved.config_,
        configs::NewRunConfig(options.config, options.settings,
                              resolved.source_));
  }
  resolved.AddAnchors();
  return resolved;
}

absl::StatusOr<ResolvedConfig> ResolvedConfig::ForFork(
    const LearnerOptions& options) {
  ResolvedConfig resolved(options);
  const RunFolder& parent = resolved.base_.emplace(*options.fork);
  if (!parent.HoldsRun())
    return BadInput("--fork ", parent.dir.string(),
                    ": that is not a run folder");
  if (configs::IsConfigFile(options.config)) {
    return BadInput("a fork has the settings of ", parent.dir.string(),
                    "; leave out ", options.config,
                    ", and change them with --set");
  }
  SPAR_ASSIGN_OR_RETURN(
      resolved.config_,
      configs::ResumedConfig(parent.config(), ArgumentFor(parent, options),
                             options.settings));
  options.notify(
      absl::StrCat("forking with the settings in ", parent.config().string()));
  resolved.AddAnchors();
  return resolved;
}

absl::StatusOr<ResolvedConfig> ResolvedConfig::ForResume(
    const LearnerOptions& options, std::span<const std::string> past) {
  ResolvedConfig resolved(options);
  const RunFolder& folder = resolved.base_.emplace(options.dir);
  const Path stored = folder.config();
  SPAR_RETURN_IF_ERROR(resolved.ReadSource());
  SPAR_RETURN_IF_ERROR(resolved.FindEdits(past));
  const auto with = [&](std::span<const std::string> settings) {
    return configs::ResumedConfig(stored, ArgumentFor(folder, options),
                                  settings, resolved.source_);
  };
  absl::StatusOr<v1::Config> config = with(resolved.settings());
  if (!config.ok() && with(options.settings).ok())
    return resolved.RefuseEdit(config.status());
  SPAR_ASSIGN_OR_RETURN(resolved.config_, std::move(config));
  options.notify(
      absl::StrCat("resuming with the settings in ", stored.string()));
  resolved.AddAnchors();
  return resolved;
}

// Only once, as it may be a pipe.
absl::Status ResolvedConfig::ReadSource() {
  if (std::error_code ignored;
      !configs::IsConfigFile(options_.config) ||
      std::filesystem::equivalent(options_.config,
                                  RunFolder{options_.dir}.config(), ignored))
    return absl::OkStatus();
  SPAR_ASSIGN_OR_RETURN(source_, configs::ReadConfigText(options_.config));
  return absl::OkStatus();
}

absl::Status ResolvedConfig::FindEdits(std::span<const std::string> past) {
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

void ResolvedConfig::AddAnchors() {
  v1::RatingConfig& rating = *config_.mutable_rating();
  for (const std::string& name : options_.anchors) {
    if (std::ranges::count(rating.anchors(), name) == 0)
      rating.add_anchors(name);
  }
}

std::vector<std::string> ResolvedConfig::settings() const {
  std::vector<std::string> all = edits_;
  all.insert(all.end(), options_.settings.begin(), options_.settings.end());
  return all;
}

absl::Status ResolvedConfig::CheckSizeFits(const net::Architecture& present,
                                           const Game& game) const {
  const bool by_option = std::ranges::any_of(
      options_.settings,
      [](std::string_view setting) { return setting.starts_with("networks"); });
  if (edits_.empty() && !by_option) return absl::OkStatus();
  net::Architecture wanted = configs::ArchitectureOf(config_.networks(0));
  if (base_) {
    SPAR_ASSIGN_OR_RETURN(const v1::Config before,
                          configs::StoredConfig(base_->config()));
    SPAR_ASSIGN_OR_RETURN(const GameTotals totals,
                          GameLog::Count(FileSystem::Real(), base_->games()));
    const auto size_in = [&](const v1::Config& config) {
      return configs::ArchitectureOf(
          config.networks(StageAt(config, game.encoding(), totals)));
    };
    wanted = size_in(config_);
    if (wanted == size_in(before)) return absl::OkStatus();
  } else if (!options_.from) {
    return absl::OkStatus();
  }
  const absl::Status growth = configs::CheckGrowth(present, wanted, game);
  if (growth.ok()) return absl::OkStatus();
  const absl::Status refusal =
      by_option ? BadInput("--set asks for a network that the present ",
                           present.blocks, "x", present.channels,
                           " cannot become: ", growth.message())
                : RefuseEdit(growth);
  return BadInput(refusal.message(),
                  "; a new run can train any network with --games-from ",
                  base_ ? base_->dir.string() : "RUN");
}

absl::Status ResolvedConfig::RefuseEdit(const absl::Status& cause) const {
  return absl::InvalidArgumentError(absl::StrCat(
      options_.config, " has an edit that does not fit the run in ",
      options_.dir.string(), ": ", cause.message(),
      "; undo it, or choose another --dir"));
}

absl::Status ResolvedConfig::Store() const {
  const RunFolder folder = {options_.dir};
  SPAR_RETURN_IF_ERROR(
      WriteFileAtomically(folder.config(), configs::FormatConfig(config_)));
  for (const std::string& edit : edits_)
    options_.notify(absl::StrCat(options_.config, " has changed: ", edit));
  return source_ ? WriteFileAtomically(folder.config_source(), *source_)
                 : absl::OkStatus();
}

}  // namespace spar::learner
