#ifndef SPAR_EXPERIMENTS_RUN_GROUPS_H_
#define SPAR_EXPERIMENTS_RUN_GROUPS_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files.h"

namespace spar::experiments {

// What runs are compared by.
enum class Measure : uint8_t { kFlops, kSeconds, kGames, kSteps };

inline constexpr std::array<std::string_view, 4> kMeasureNames = {
    "flops", "seconds", "games", "steps"};

inline std::string_view NameOf(Measure measure) {
  return kMeasureNames.at(static_cast<size_t>(measure));
}

// A run's last network plays, and those from so many halvings of its compute.
inline constexpr int kHalvings = 4;

// Budgets that are within this factor count as the same.
inline constexpr double kSameBudget = 1.1;

struct RunNetwork {
  std::string id;  // The same wherever the run is moved.
  Path file;
  double compute = 0;  // Above 0, in the measure.
};

struct ComparedRun {
  Path dir;
  std::vector<RunNetwork> networks;  // One or more, by rising compute.
};

// Runs that differ only in their seeds. All of them reach the shortest's end.
struct RunGroup {
  std::string name;
  std::vector<ComparedRun> runs;
};

struct RunGroups {
  std::string game;
  Measure measure = Measure::kFlops;
  std::vector<RunGroup> groups;  // The first is the reference.
  std::vector<Path> unfinished;  // The runs that have reached no limit.
};

// Each path is a run, or a folder of runs. Groups are in the order of their
// first runs, and are named by what tells them apart.
absl::StatusOr<RunGroups> ReadRunGroups(std::span<const Path> paths,
                                        Measure measure);

}  // namespace spar::experiments

#endif  // SPAR_EXPERIMENTS_RUN_GROUPS_H_
