#include "learner/storage/retention.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "learner/ratings/run_ratings.h"
#include "learner/storage/game_log.h"
#include "learner/storage/segment.h"
#include "learner/training/schedule.h"

namespace spar::learner {
namespace {

// The last one's summary, if it is damaged, is rebuilt from the one before.
constexpr int kSegmentsAlwaysKept = 2;

absl::Status Delete(const Path& path) {
  std::error_code error;
  std::filesystem::remove(path, error);
  if (!error) return absl::OkStatus();
  return absl::ErrnoToStatus(error.value(), "cannot delete " + path.string());
}

// How many of the oldest segments must go for the rest to fit the limit.
int SegmentsBeyond(int64_t megabytes, const Path& dir,
                   std::span<const int64_t> numbers) {
  if (megabytes == 0) return 0;
  int64_t room = megabytes << 20;
  for (int count = std::ssize(numbers); count > 0; --count) {
    std::error_code error;
    const auto size =
        std::filesystem::file_size(SegmentPath(dir, numbers[count - 1]), error);
    room -= error ? 0 : static_cast<int64_t>(size);
    if (room < 0) return count;
  }
  return 0;
}

}  // namespace

absl::Status PruneGames(const v1::Config& config, const RunFolder& folder,
                        const Notify& notify) {
  const int64_t keep_games = config.retention().keep_games();
  const int64_t megabytes = config.retention().max_game_megabytes();
  if (keep_games == 0 && megabytes == 0) return absl::OkStatus();
  FileSystem& files = FileSystem::Real();
  const Path dir = folder.games();
  SPAR_ASSIGN_OR_RETURN(const auto numbers, ListSegments(files, dir));
  const int spare = std::ssize(numbers) - kSegmentsAlwaysKept;
  const int oversize = SegmentsBeyond(megabytes, dir, numbers);
  if (spare <= 0 || (keep_games == 0 && oversize == 0)) return absl::OkStatus();

  SPAR_ASSIGN_OR_RETURN(const GameTotals all, GameLog::Count(files, dir));
  const int64_t window =
      WindowPositions(config.window(), all.trainable_positions);
  const auto is_surplus = [&](int place) {
    // The log never begins without a summary, as it could not be counted.
    const auto next =
        Segment::Read(files, SegmentPath(dir, numbers[place + 1]));
    if (!next.ok() || !next->before()) return false;
    const GameTotals gone = TotalsOf(*next->before());
    return all.trainable_positions - gone.trainable_positions >= window &&
           (place < oversize ||
            (keep_games > 0 && all.games - gone.games >= keep_games));
  };
  const auto places = std::views::iota(0, spare);
  const int count =
      std::ranges::partition_point(places, is_surplus) - places.begin();
  if (count == 0) return absl::OkStatus();
  for (const int64_t number : std::span(numbers).first(count))
    SPAR_RETURN_IF_ERROR(Delete(SegmentPath(dir, number)));
  notify(absl::StrCat("retention: deleted the games before ",
                      SegmentPath(dir, numbers[count]).string()));
  return absl::OkStatus();
}

absl::Status ApplyRetention(const v1::Config& config, const RunFolder& folder,
                            std::span<const Candidate> candidates,
                            const Notify& notify) {
  SPAR_RETURN_IF_ERROR(PruneGames(config, folder, notify));
  SPAR_RETURN_IF_ERROR(PruneModels(config.retention(), folder, candidates));
  const int64_t megabytes = config.retention().max_game_megabytes();
  if (megabytes == 0) return absl::OkStatus();
  const Path dir = folder.games();
  SPAR_ASSIGN_OR_RETURN(const auto numbers,
                        ListSegments(FileSystem::Real(), dir));
  if (std::ssize(numbers) > kSegmentsAlwaysKept &&
      SegmentsBeyond(megabytes, dir, numbers) > 0) {
    notify(
        absl::StrCat("retention: ", dir.string(), " stays above ", megabytes,
                     " MiB for the replay window's sake; to free more, lower "
                     "window.slope or window.base_positions"));
  }
  return absl::OkStatus();
}

absl::Status PruneModels(const v1::RetentionConfig& retention,
                         const RunFolder& folder,
                         std::span<const Candidate> candidates) {
  if (retention.keep_models() == 0) return absl::OkStatus();
  const int64_t best = BestNumber(candidates);
  const int64_t latest = std::ssize(candidates) - 1;
  SPAR_ASSIGN_OR_RETURN(const auto numbers, folder.ListModels());
  // Oldest first, so that a kill leaves no hole for `spar verify` to find.
  for (const int64_t number : numbers) {
    if (number > 0 && number <= latest - retention.keep_models() &&
        !IsIndispensable(number, best, latest))
      SPAR_RETURN_IF_ERROR(Delete(folder.model(number)));
  }
  return absl::OkStatus();
}

bool IsIndispensable(int64_t number, int64_t best, int64_t latest) {
  return number == best || number == latest || IsCurvePoint(number);
}

}  // namespace spar::learner
