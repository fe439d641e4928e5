#ifndef SPAR_LEARNER_LINEAGE_H_
#define SPAR_LEARNER_LINEAGE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "learner/options.h"
#include "learner/resolved_config.h"
#include "learner/storage/database/run_database.h"
#include "proto/service.pb.h"

// The record of where a run came from, and of what has changed since.

namespace spar::learner {

// The kinds of parent.
inline constexpr std::string_view kFrom = "from";
inline constexpr std::string_view kFork = "fork";
inline constexpr std::string_view kGamesFrom = "games-from";

std::vector<v1::Parent> ParentsOfKind(const v1::Lineage& lineage,
                                      std::string_view kind);

// Whether the run's count of flops covers all of it.
bool AreFlopsCounted(const v1::Lineage& lineage);

// The same for two parents that give a run the same start, wherever they are.
std::string IdentityOf(const v1::Parent& parent);

// Where a parent of the run in `dir` is.
Path PathOf(const v1::Parent& parent, const Path& dir);

// As options, such as "--minutes 30". Empty if there are none.
std::string FormatLimits(const RunLimits& limits);

// The parents that the options give a new run of `game`. A fork inherits the
// runs whose games its parent trains on.
absl::StatusOr<std::vector<v1::Parent>> FindParents(
    const LearnerOptions& options, const std::string& game);

// Refuses a --fork or a --games-from that is the run's own folder.
absl::Status CheckNotOwnParent(const LearnerOptions& options);

// Refuses a --fork or a --games-from that is not what the run began with.
absl::Status CheckSameParents(const LearnerOptions& options,
                              const v1::Lineage& lineage);

// A start of a learner.
struct LearnerStart {
  const LearnerOptions& options;
  const ResolvedConfig& resolved;
  uint64_t seed;
  RunCounters at;
  std::span<const v1::Parent> parents;  // They count at the run's first only.
};

// Records it and its changes of settings, unless all is as it was at the last.
absl::Status RecordStart(const LearnerStart& start, RunDatabase& database);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_LINEAGE_H_
