#include "experiments/sweep.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "games/registry.h"
#include "learner/lineage.h"
#include "learner/resolved_config.h"
#include "learner/storage/run_lock.h"
#include "learner/training/starting_point.h"
#include "net/model/model_file.h"

namespace spar::experiments {
namespace {

constexpr size_t kMostRuns = 1000;
constexpr size_t kLongestName = 160;
constexpr uint64_t kSeedsPerCopy = 1000;

using Settings = std::vector<std::string>;

// KEY=A,B gives KEY=A and KEY=B. A comma in brackets or quotes is a value's
// own.
absl::StatusOr<Settings> Alternatives(std::string_view varied) {
  const size_t equals = varied.find('=');
  const std::string key(varied.substr(0, equals + 1));
  Settings settings = {key};
  int depth = 0;
  bool quoted = false;
  for (const char letter : varied.substr(equals + 1)) {
    if (letter == '"') quoted = !quoted;
    if (!quoted && absl::StrContains("[{", letter)) ++depth;
    if (!quoted && absl::StrContains("]}", letter)) --depth;
    if (letter == ',' && depth == 0 && !quoted) {
      settings.push_back(key);
    } else if (letter != ' ' || settings.back() != key) {
      settings.back() += letter;
    }
  }
  if (key.size() < 2 || std::ranges::count(settings, key) > 0)
    return BadInput("--vary ", varied,
                    ": write KEY=A,B, as in training.reuse=2,8");
  if (key == "game=")
    return BadInput("--vary game: runs of two games cannot meet");
  return settings;
}

absl::StatusOr<std::vector<Settings>> Combinations(
    std::span<const std::string> varied, int seeds) {
  std::vector<Settings> all(1);
  std::set<std::string> keys;
  for (const std::string& each : varied) {
    SPAR_ASSIGN_OR_RETURN(const Settings alternatives, Alternatives(each));
    if (const std::string key = each.substr(0, each.find('='));
        !keys.insert(key).second)
      return BadInput("--vary has ", key, " twice; list its values in one");
    if (all.size() * alternatives.size() * seeds > kMostRuns)
      return BadInput("a sweep may have at most ", kMostRuns, " runs");
    for (const Settings& before : std::exchange(all, {})) {
      for (const std::string& setting : alternatives)
        all.emplace_back(before).push_back(setting);
    }
  }
  return all;
}

// It needs no quotes in a shell, and can stand in a PLAYER.
std::string FolderName(const std::string& words) {
  std::string name;
  for (const char letter : words.substr(0, kLongestName)) {
    if (absl::ascii_isalnum(letter) || absl::StrContains("-_.=", letter)) {
      name += letter;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  return name == words ? name
                       : absl::StrCat(name, "-", absl::ComputeCrc32c(words));
}

absl::Status CheckParentsStand(const learner::LearnerOptions& run) {
  std::vector<Path> parents = run.games_from;
  if (run.fork) parents.push_back(*run.fork);
  if (run.from) parents.push_back(run.from->parent_path());
  for (const Path& parent : parents) {
    if (!learner::RunLock::IsHeld({parent})) continue;
    return BadInput(
        parent.string(),
        " is training, so a sweep's runs would not start alike; stop "
        "it, or sweep from a fork of it");
  }
  return absl::OkStatus();
}

absl::Status CheckCanBegin(const learner::LearnerOptions& run,
                           const learner::ResolvedConfig& resolved) {
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(resolved.config().game()));
  SPAR_ASSIGN_OR_RETURN(
      const v1::Checkpoint start,
      learner::FindStartingPoint(run, resolved.config(), *game, {}, 0));
  SPAR_ASSIGN_OR_RETURN(const net::Model model, net::ParseModel(start.model()));
  return resolved.CheckSizeFits(model.architecture, *game);
}

std::set<std::string> IdentitiesOf(const auto& parents) {
  std::set<std::string> identities;
  for (const v1::Parent& parent : parents)
    identities.insert(learner::IdentityOf(parent));
  return identities;
}

}  // namespace

absl::StatusOr<std::vector<learner::LearnerOptions>> PlanSweep(
    const learner::LearnerOptions& base, std::span<const std::string> varied,
    int seeds) {
  if (learner::FormatLimits(base.limits).empty())
    return BadInput("a sweep's runs need a limit, such as --until-flops 1e13");
  SPAR_ASSIGN_OR_RETURN(const auto combinations, Combinations(varied, seeds));
  const std::string config = Path(base.config).filename();
  const std::string_view stem =
      base.fork ? "fork" : absl::StripSuffix(config, ".txtpb");
  std::vector<learner::LearnerOptions> runs;
  for (int seed = 0; seed < seeds; ++seed) {
    for (auto each = combinations.begin(); each != combinations.end(); ++each) {
      learner::LearnerOptions& run = runs.emplace_back(base);
      run.milestones = true;
      run.settings.insert(run.settings.end(), each->begin(), each->end());
      const auto copies = std::count(combinations.begin(), each, *each);
      run.seed = base.seed.value_or(1) + seed + (copies * kSeedsPerCopy);
      if (copies > 0)
        absl::StrAppend(&run.group, run.group.empty() ? "" : "-", "copy",
                        copies + 1);
      Settings words = *each;
      words.emplace(words.begin(), stem);
      if (!run.group.empty()) words.push_back(run.group);
      run.dir /= absl::StrCat(FolderName(absl::StrJoin(words, "-")), "-seed",
                              *run.seed);
    }
  }
  return runs;
}

absl::Status CheckSweepRun(const learner::LearnerOptions& run) {
  SPAR_ASSIGN_OR_RETURN(const auto wanted,
                        learner::ResolvedConfig::ForNewRun(run));
  const learner::RunFolder folder = {run.dir};
  SPAR_RETURN_IF_ERROR(CheckParentsStand(run));
  SPAR_ASSIGN_OR_RETURN(const auto parents,
                        learner::FindParents(run, wanted.config().game()));
  if (!folder.HoldsRun()) return CheckCanBegin(run, wanted);
  SPAR_ASSIGN_OR_RETURN(const v1::Config stored,
                        configs::StoredConfig(folder.config()));
  Settings changes = configs::Differences(stored, wanted.config());
  if (stored.game() != wanted.config().game())
    changes.push_back("game=" + wanted.config().game());
  // A run that died as it began has no record yet.
  if (const auto database = learner::RunDatabase::Read(folder); database.ok()) {
    SPAR_ASSIGN_OR_RETURN(const v1::Lineage lineage, (*database)->Lineage());
    if (!lineage.starts().empty()) {
      if (IdentitiesOf(parents) != IdentitiesOf(lineage.parents()))
        changes.emplace_back("this starting point");
      if (const std::string limits = learner::FormatLimits(run.limits);
          limits != lineage.starts().rbegin()->limits())
        changes.push_back(limits);
    }
  }
  if (changes.empty()) return absl::OkStatus();
  return BadInput(run.dir.string(), " was not made with ",
                  absl::StrJoin(changes, " "),
                  "; give this sweep another --dir or a --group");
}

}  // namespace spar::experiments
