#ifndef SPAR_LEARNER_STORAGE_SEGMENT_H_
#define SPAR_LEARNER_STORAGE_SEGMENT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "learner/storage/file_system.h"
#include "learner/storage/frame.h"
#include "proto/storage.pb.h"

namespace spar::learner {

Path SegmentPath(const Path& dir, int64_t number);
// The numbers of the segments in a folder, oldest first.
absl::StatusOr<std::vector<int64_t>> ListSegments(FileSystem& files,
                                                  const Path& dir);

// The frames that a segment is made of.
std::string SummaryFrame(v1::LogSummary before);
std::string GameFrame(const v1::GameRecord& game);

// One file of the game log, in memory. Its games are decoded only on demand.
class Segment {
 public:
  // Refuses a segment of a later format.
  static absl::StatusOr<Segment> Read(FileSystem& files, const Path& path);

  const Path& path() const { return path_; }
  // Of all earlier segments. Missing if it was damaged.
  const std::optional<v1::LogSummary>& before() const { return before_; }

  // Counts those that are whole.
  int games() const { return std::ssize(index_.frames) - first_game(); }
  absl::StatusOr<v1::GameRecord> Game(int index) const;
  // Whether there is damage right before that game.
  bool FollowsDamage(int index) const {
    return index_.frames[first_game() + index].follows_damage;
  }

  // Where each damaged stretch before the last whole record begins.
  std::span<const size_t> damage() const { return index_.damage; }
  // Up to the end of that record. Any more is torn, or is being written.
  size_t good_size() const { return index_.end; }
  size_t size() const { return bytes_->size(); }

 private:
  int first_game() const { return before_ ? 1 : 0; }
  absl::StatusOr<v1::LogEntry> Entry(int frame) const;

  Path path_;
  std::unique_ptr<const std::string> bytes_;  // The index points into these.
  FrameIndex index_;
  std::optional<v1::LogSummary> before_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_SEGMENT_H_
