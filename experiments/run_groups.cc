#include "experiments/run_groups.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "learner/lineage.h"
#include "learner/storage/checkpoint.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_folder.h"

namespace spar::experiments {
namespace {

double ComputeAt(const learner::RunCounters& at, Measure measure) {
  if (measure == Measure::kFlops) return at.flops;
  if (measure == Measure::kSeconds) return at.seconds;
  return static_cast<double>(measure == Measure::kGames ? at.games : at.steps);
}

// The gate has no say, as it promotes the lucky.
absl::StatusOr<std::vector<RunNetwork>> ChooseNetworks(
    const learner::RunFolder& folder, learner::RunDatabase& database,
    Measure measure) {
  SPAR_ASSIGN_OR_RETURN(std::vector<learner::Candidate> stored,
                        database.Candidates());
  SPAR_ASSIGN_OR_RETURN(const auto files, folder.ListModels());
  const auto compute = [measure](const learner::Candidate& candidate) {
    return ComputeAt(candidate.stored_at, measure);
  };
  std::erase_if(stored, [&](const learner::Candidate& candidate) {
    return compute(candidate) <= 0 ||
           !std::ranges::binary_search(files, candidate.number);
  });
  if (stored.empty()) {
    return BadInput(folder.dir.string(),
                    " has no network from after its first ", NameOf(measure));
  }
  std::ranges::reverse(stored);      // So that the latest of equals is taken.
  std::map<double, int64_t> chosen;  // By compute.
  // A fork's curve begins at its parent.
  if (stored.back().number == 0 &&
      compute(stored.back()) < compute(stored.front()))
    chosen[compute(stored.back())] = 0;
  for (int halvings = 0; halvings <= kHalvings; ++halvings) {
    const auto distance = [&](const learner::Candidate& candidate) {
      return std::abs(std::log2(compute(stored.front()) / compute(candidate)) -
                      halvings);
    };
    const learner::Candidate nearest = std::ranges::min(stored, {}, distance);
    if (distance(nearest) < 0.5) chosen[compute(nearest)] = nearest.number;
  }
  std::vector<RunNetwork> networks;
  for (const auto& [spent, number] : chosen) {
    const Path file = folder.model(number);
    SPAR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file, INT64_MAX));
    networks.push_back({absl::StrCat(database.run_id(), "/", number, "/",
                                     absl::ComputeCrc32c(bytes)),
                        file, spent});
  }
  return networks;
}

// How a run was made, but for its seed.
struct Recipe {
  std::set<std::string> identity;  // The same for runs that are pooled.
  std::vector<std::string> words;  // For people.
};

Recipe RecipeOf(const v1::Config& config, const v1::Lineage& lineage) {
  Recipe recipe = {{configs::FormatConfig(config)}, {}};
  const auto add = [&recipe](const std::string& word, const auto&... identity) {
    if (recipe.identity.insert(absl::StrCat(identity...)).second &&
        !word.empty())
      recipe.words.push_back(word);
  };
  if (lineage.starts().empty()) return recipe;
  const v1::Start& first = lineage.starts(0);
  if (!first.config_name().empty()) recipe.words = {first.config_name()};
  for (const v1::SettingChange& change : lineage.settings()) {
    if (change.seconds() == first.seconds()) {
      recipe.words.push_back(change.setting());  // The config has it.
    } else {
      const std::string later =
          absl::StrCat(change.setting(), " from game ", change.games());
      add(later, later);
    }
  }
  for (const v1::Parent& parent : lineage.parents()) {
    add(absl::StrCat("--", parent.kind(), " ",
                     Path(parent.path()).filename().string()),
        learner::IdentityOf(parent));
  }
  for (const v1::Start& start : lineage.starts()) {
    add(start.limits(), "limits ", start.limits());
    add("Spar " + start.version(), "version ", start.version());
  }
  const std::string& group = lineage.starts().rbegin()->group();
  add(group, "group ", group);
  return recipe;
}

absl::StatusOr<std::vector<learner::RunFolder>> RunsAt(
    std::span<const Path> paths) {
  std::vector<learner::RunFolder> runs;
  for (const Path& path : paths) {
    const learner::RunFolder folder = {path};
    const auto found =
        folder.HoldsRun() ? std::vector{folder} : learner::RunsIn(path);
    if (found.empty()) {
      return absl::NotFoundError(path.string() +
                                 " is neither a run nor a folder of runs");
    }
    runs.insert(runs.end(), found.begin(), found.end());
  }
  return runs;
}

absl::Status CheckOverlap(const RunGroup& group) {
  for (const ComparedRun& run : group.runs) {
    for (const ComparedRun& other : group.runs) {
      if (other.networks.front().compute <=
          run.networks.back().compute * kSameBudget)
        continue;
      return BadInput(
          run.dir.string(), " is too far behind ", other.dir.string(),
          " to be pooled with it; train it further, or leave it out");
    }
  }
  return absl::OkStatus();
}

// By the words that not all have or, if those do not tell, by a run's folder.
void NameGroups(std::span<const Recipe> recipes, std::span<RunGroup> groups) {
  const auto is_common = [recipes](const std::string& word) {
    return std::ranges::all_of(recipes, [&word](const Recipe& recipe) {
      return std::ranges::count(recipe.words, word) > 0;
    });
  };
  std::multiset<std::string> names;
  for (size_t i = 0; i < groups.size(); ++i) {
    std::vector<std::string> words = recipes[i].words;
    std::erase_if(words, is_common);
    if (words.empty() && !recipes[i].words.empty())
      words = {recipes[i].words[0]};
    names.insert(groups[i].name = absl::StrJoin(words, " "));
  }
  for (RunGroup& group : groups) {
    if (group.name.empty() || names.count(group.name) > 1)
      group.name = group.runs.front().dir.string();
  }
}

}  // namespace

absl::StatusOr<RunGroups> ReadRunGroups(std::span<const Path> paths,
                                        Measure measure) {
  SPAR_ASSIGN_OR_RETURN(const auto folders, RunsAt(paths));
  RunGroups all = {
      .game = "", .measure = measure, .groups = {}, .unfinished = {}};
  std::vector<Recipe> recipes;
  std::set<std::string> last_networks;
  for (const learner::RunFolder& folder : folders) {
    SPAR_ASSIGN_OR_RETURN(const v1::Config config,
                          configs::StoredConfig(folder.config()));
    if (all.game.empty()) all.game = config.game();
    if (config.game() != all.game) {
      return BadInput(folder.dir.string(), " is a run of ", config.game(),
                      ", and ", folders.front().dir.string(), " of ", all.game);
    }
    SPAR_ASSIGN_OR_RETURN(const auto database,
                          learner::RunDatabase::Read(folder));
    SPAR_ASSIGN_OR_RETURN(const v1::Lineage lineage, database->Lineage());
    if (measure == Measure::kFlops && !learner::AreFlopsCounted(lineage)) {
      return BadInput(
          folder.dir.string(),
          " began before Spar counted flops; compare it --by games");
    }
    SPAR_ASSIGN_OR_RETURN(auto networks,
                          ChooseNetworks(folder, *database, measure));
    // A run that is named twice, or a copy of one, is no second seed.
    if (!last_networks.insert(networks.back().id).second) continue;

    const Recipe recipe = RecipeOf(config, lineage);
    const size_t group =
        std::ranges::find(recipes, recipe.identity, &Recipe::identity) -
        recipes.begin();
    if (group == recipes.size()) {
      recipes.push_back(recipe);
      all.groups.emplace_back();
    }
    all.groups[group].runs.push_back({folder.dir, std::move(networks)});
    if (!lineage.starts().empty() && !learner::IsFinished(folder))
      all.unfinished.push_back(folder.dir);
  }
  NameGroups(recipes, all.groups);
  for (const RunGroup& group : all.groups)
    SPAR_RETURN_IF_ERROR(CheckOverlap(group));
  return all;
}

}  // namespace spar::experiments
