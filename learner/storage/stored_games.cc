#include "learner/storage/stored_games.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "learner/storage/segment.h"

namespace spar::learner {
namespace {

// A bad sector gives EIO, and a file system with checksums that or EBADMSG.
// Neither has a status code of its own.
bool IsDiskFault(const absl::Status& status) { return absl::IsUnknown(status); }

void ReportDamage(const Segment& segment, bool is_last, const Notify& notify) {
  std::vector<size_t> offsets(segment.damage().begin(), segment.damage().end());
  if (!is_last && segment.good_size() < segment.size())
    offsets.push_back(segment.good_size());
  for (const size_t offset : offsets) {
    notify(absl::StrCat(segment.path().string(),
                        ": skipped a damaged record at byte ", offset));
  }
}

// The games in these segments and before them.
absl::StatusOr<int64_t> GamesThrough(FileSystem& files, const Path& dir,
                                     std::span<const int64_t> numbers) {
  int64_t games = 0;
  for (const int64_t number : std::views::reverse(numbers)) {
    const auto segment = Segment::Read(files, SegmentPath(dir, number));
    if (absl::IsNotFound(segment.status())) break;
    SPAR_RETURN_IF_ERROR(segment.status());
    games += segment->games();
    if (const auto& before = segment->before()) return games + before->games();
  }
  return games;
}

// Of the segments from the place `start` on, and the games from `first` on.
struct Reading {
  GameOrder order = GameOrder::kOldestFirst;
  int start = 0;
  int64_t first = 1;

  int Nth(int step, int count) const {
    return order == GameOrder::kOldestFirst ? step : count - 1 - step;
  }
};

absl::Status VisitSegments(FileSystem& files, const Path& dir,
                           std::span<const int64_t> numbers,
                           const Reading& reading, const Notify& notify,
                           const GameVisitor& visit) {
  const int segments = std::ssize(numbers);
  for (int step = reading.start; step < segments; ++step) {
    const int place = reading.Nth(step, segments);
    const auto segment = Segment::Read(files, SegmentPath(dir, numbers[place]));
    if (absl::IsNotFound(segment.status())) continue;  // Pruned just now.
    if (IsDiskFault(segment.status())) {
      notify(absl::StrCat(segment.status().message(), "; skipped its games"));
      continue;
    }
    SPAR_RETURN_IF_ERROR(segment.status());
    ReportDamage(*segment, place == segments - 1, notify);
    const auto& before = segment->before();
    SPAR_ASSIGN_OR_RETURN(const int64_t earlier,
                          before
                              ? before->games()
                              : GamesThrough(files, dir, numbers.first(place)));
    for (int i = 0; i < segment->games(); ++i) {
      const int index = reading.Nth(i, segment->games());
      const int64_t number = earlier + index + 1;
      if (number < reading.first) continue;
      SPAR_ASSIGN_OR_RETURN(const v1::GameRecord game, segment->Game(index));
      if (!visit(number, game)) return absl::OkStatus();
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadStoredGames(FileSystem& files, const Path& dir,
                             GameOrder order, const Notify& notify,
                             const GameVisitor& visit) {
  SPAR_ASSIGN_OR_RETURN(const auto numbers, ListSegments(files, dir));
  return VisitSegments(files, dir, numbers, {.order = order}, notify, visit);
}

absl::Status ReadStoredGamesFrom(FileSystem& files, const Path& dir,
                                 int64_t first, const Notify& notify,
                                 const GameVisitor& visit) {
  SPAR_ASSIGN_OR_RETURN(const auto numbers, ListSegments(files, dir));
  const auto ends_too_soon = [&](int place) {
    // A segment that cannot be read fails again below.
    const auto games =
        GamesThrough(files, dir, std::span(numbers).first(place + 1));
    return games.ok() && *games < first;
  };
  const auto places = std::views::iota(0, static_cast<int>(numbers.size()));
  const int start =
      std::ranges::partition_point(places, ends_too_soon) - places.begin();
  return VisitSegments(files, dir, numbers, {.start = start, .first = first},
                       notify, visit);
}

}  // namespace spar::learner
