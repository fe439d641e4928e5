#include "learner/storage/fork.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/status.h"
#include "learner/storage/checkpoint.h"
#include "learner/storage/game_log.h"
#include "learner/storage/segment.h"
#include "learner/training/schedule.h"

namespace spar::learner {

absl::StatusOr<v1::Checkpoint> ForkPoint(const RunFolder& parent) {
  SPAR_ASSIGN_OR_RETURN(auto point, ReadCheckpoint(parent.checkpoint()));
  if (!point)
    return BadInput(parent.dir.string(), " has no checkpoint to fork");
  point->clear_budget();
  point->clear_finished();
  return *std::move(point);
}

absl::StatusOr<RunCounters> CountersAtFork(const RunFolder& run,
                                           const v1::Checkpoint& point) {
  SPAR_ASSIGN_OR_RETURN(const GameTotals totals,
                        GameLog::Count(FileSystem::Real(), run.games()));
  const v1::TrainingProgress& progress = point.progress();
  const double share =
      std::min(progress.spent_positions() /
                   std::max<double>(totals.trainable_positions, 1),
               1.0);
  return RunCounters{point.seconds(), totals.games, progress.steps(),
                     (share * totals.flops) + progress.flops()};
}

absl::Status CopyWindow(const RunFolder& parent, const RunFolder& fork,
                        const v1::WindowConfig& window) {
  FileSystem& files = FileSystem::Real();
  SPAR_ASSIGN_OR_RETURN(const GameTotals all,
                        GameLog::Count(files, parent.games()));
  const int64_t first_needed = all.trainable_positions -
                               WindowPositions(window, all.trainable_positions);
  SPAR_ASSIGN_OR_RETURN(const auto numbers,
                        ListSegments(files, parent.games()));
  for (const int64_t number : std::views::reverse(numbers)) {
    const Path copy = SegmentPath(fork.games(), number);
    SPAR_ASSIGN_OR_RETURN(const std::string bytes,
                          files.Read(SegmentPath(parent.games(), number)));
    SPAR_RETURN_IF_ERROR(WriteFileAtomically(copy, bytes));
    SPAR_ASSIGN_OR_RETURN(const Segment segment, Segment::Read(files, copy));
    if (const auto& before = segment.before();
        before && before->trainable_positions() <= first_needed)
      break;
  }
  return absl::OkStatus();
}

}  // namespace spar::learner
