#include "learner/lineage.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/output_file.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "learner/storage/fork.h"
#include "learner/storage/game_log.h"
#include "net/model/model_file.h"

namespace spar::learner {
namespace {

std::string SeenFrom(const Path& dir, const Path& path) {
  std::error_code ignored;
  return std::filesystem::proximate(std::filesystem::absolute(path, ignored),
                                    std::filesystem::absolute(dir, ignored),
                                    ignored);
}

absl::StatusOr<v1::Parent> RunAsParent(std::string_view kind, const Path& run,
                                       const Path& dir,
                                       const std::string& game) {
  const RunFolder folder = {run};
  const std::string option = absl::StrCat("--", kind, " ", run.string());
  if (!folder.HoldsRun()) return BadInput(option, ": that is not a run folder");
  SPAR_ASSIGN_OR_RETURN(const v1::Config config,
                        configs::StoredConfig(folder.config()));
  if (config.game() != game)
    return BadInput(option, ": that is a run of ", config.game(), ", not ",
                    game);
  SPAR_ASSIGN_OR_RETURN(const auto database, RunDatabase::Read(folder));
  SPAR_ASSIGN_OR_RETURN(const GameTotals totals,
                        GameLog::Count(FileSystem::Real(), folder.games()));
  v1::Parent parent;
  parent.set_kind(kind);
  parent.set_path(SeenFrom(dir, run));
  parent.set_origin(database->run_id());
  parent.set_games(totals.games);
  parent.set_trainable_positions(totals.trainable_positions);
  return parent;
}

absl::Status CheckSameRuns(std::string_view kind, std::span<const Path> given,
                           const Path& dir, const v1::Lineage& lineage) {
  if (given.empty()) return absl::OkStatus();
  const std::vector<v1::Parent> parents = ParentsOfKind(lineage, kind);
  const bool same = std::ranges::all_of(given, [&](const Path& run) {
    // One that is gone may no longer be needed, and is known by its place.
    const auto database = RunDatabase::Read({run});
    return database.ok() ? std::ranges::count(parents, (*database)->run_id(),
                                              &v1::Parent::origin) > 0
                         : std::ranges::count(parents, SeenFrom(dir, run),
                                              &v1::Parent::path) > 0;
  });
  if (same) return absl::OkStatus();
  return BadInput(dir.string(), " holds a run that did not begin with this --",
                  kind, "; choose another --dir");
}

}  // namespace

std::vector<v1::Parent> ParentsOfKind(const v1::Lineage& lineage,
                                      std::string_view kind) {
  std::vector parents(lineage.parents().begin(), lineage.parents().end());
  std::erase_if(parents,
                [kind](const auto& one) { return one.kind() != kind; });
  return parents;
}

bool AreFlopsCounted(const v1::Lineage& lineage) {
  const std::vector<v1::Parent> forked = ParentsOfKind(lineage, kFork);
  if (!forked.empty()) return forked.front().flops_counted();
  return !lineage.starts().empty() && lineage.starts(0).games() == 0;
}

std::string IdentityOf(const v1::Parent& parent) {
  return absl::StrCat(parent.kind(), " ", parent.origin(), " ", parent.games(),
                      " ", parent.steps());
}

Path PathOf(const v1::Parent& parent, const Path& dir) {
  std::error_code ignored;
  const Path folder = std::filesystem::weakly_canonical(
      std::filesystem::absolute(dir, ignored), ignored);
  return (folder / parent.path()).lexically_normal();
}

std::string FormatLimits(const RunLimits& limits) {
  std::vector<std::string> options;
  if (std::isfinite(limits.seconds))
    options.push_back(absl::StrCat("--minutes ", limits.seconds / 60));
  if (limits.games != RunLimits::kNone)
    options.push_back(absl::StrCat("--until-games ", limits.games));
  if (std::isfinite(limits.flops))
    options.push_back(absl::StrCat("--until-flops ", limits.flops));
  if (limits.steps != RunLimits::kNone)
    options.push_back(absl::StrCat("--until-steps ", limits.steps));
  return absl::StrJoin(options, " ");
}

absl::StatusOr<std::vector<v1::Parent>> FindParents(
    const LearnerOptions& options, const std::string& game) {
  std::vector<v1::Parent> parents;
  if (options.from) {
    SPAR_ASSIGN_OR_RETURN(const net::Model model,
                          net::LoadModel(*options.from));
    v1::Parent& parent = parents.emplace_back();
    parent.set_kind(kFrom);
    parent.set_path(SeenFrom(options.dir, *options.from));
    parent.set_origin(model.origin);
  }
  if (options.fork) {
    SPAR_ASSIGN_OR_RETURN(parents.emplace_back(),
                          RunAsParent(kFork, *options.fork, options.dir, game));
    SPAR_ASSIGN_OR_RETURN(const auto database,
                          RunDatabase::Read({*options.fork}));
    SPAR_ASSIGN_OR_RETURN(const v1::Lineage lineage, database->Lineage());
    SPAR_ASSIGN_OR_RETURN(const v1::Checkpoint point,
                          ForkPoint({*options.fork}));
    parents.back().set_steps(point.progress().steps());
    parents.back().set_flops_counted(AreFlopsCounted(lineage));
    for (const v1::Parent& source : ParentsOfKind(lineage, kGamesFrom)) {
      parents.emplace_back(source).set_path(
          SeenFrom(options.dir, PathOf(source, *options.fork)));
    }
  }
  for (const Path& run : options.games_from) {
    SPAR_ASSIGN_OR_RETURN(const v1::Parent source,
                          RunAsParent(kGamesFrom, run, options.dir, game));
    if (std::ranges::count(parents, source.path(), &v1::Parent::path) == 0)
      parents.push_back(source);
  }
  return parents;
}

absl::Status CheckNotOwnParent(const LearnerOptions& options) {
  const auto is_own = [&](const Path& run) {
    return IsSameFile(run, options.dir);
  };
  if (!(options.fork && is_own(*options.fork)) &&
      std::ranges::none_of(options.games_from, is_own))
    return absl::OkStatus();
  return BadInput("a new run cannot be in ", options.dir.string(),
                  ", which it starts from; give another --dir");
}

absl::Status CheckSameParents(const LearnerOptions& options,
                              const v1::Lineage& lineage) {
  if (options.fork)
    return CheckSameRuns(kFork, {&*options.fork, 1}, options.dir, lineage);
  return CheckSameRuns(kGamesFrom, options.games_from, options.dir, lineage);
}

absl::Status RecordStart(const LearnerStart& start, RunDatabase& database) {
  const v1::Config& config = start.resolved.config();
  v1::Start next;
  next.set_seconds(start.at.seconds);
  next.set_games(start.at.games);
  next.set_version(SPAR_VERSION);
  next.set_seed(start.seed);
  next.set_config_name(Path(start.options.config).filename().string());
  next.set_limits(FormatLimits(start.options.limits));
  next.set_group(start.options.group);
  SPAR_ASSIGN_OR_RETURN(const v1::Lineage lineage, database.Lineage());
  if (lineage.starts().empty()) {
    return database.AddStart(next, configs::FormatConfig(config),
                             start.resolved.settings(), start.parents);
  }

  // This also finds what was edited in the run's own config.txtpb.
  SPAR_ASSIGN_OR_RETURN(const std::string text, database.ConfigOfLastStart());
  SPAR_ASSIGN_OR_RETURN(const auto draft,
                        configs::ConfigDraft::Parse(text, "run.db"));
  SPAR_ASSIGN_OR_RETURN(const v1::Config before, draft.Finish());
  const std::vector<std::string> changes = configs::Differences(before, config);
  const v1::Start& last = *lineage.starts().rbegin();
  if (next.group().empty()) next.set_group(last.group());
  if (changes.empty() && next.version() == last.version() &&
      next.seed() == last.seed() && next.limits() == last.limits() &&
      next.group() == last.group())
    return absl::OkStatus();
  return database.AddStart(next, configs::FormatConfig(config), changes, {});
}

}  // namespace spar::learner
