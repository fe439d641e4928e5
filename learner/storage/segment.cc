#include "learner/storage/segment.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"

namespace spar::learner {
namespace {

constexpr uint32_t kSegmentVersion = 1;

}  // namespace

Path SegmentPath(const Path& dir, int64_t number) {
  return dir / absl::StrFormat("%08d.games", number);
}

absl::StatusOr<std::vector<int64_t>> ListSegments(FileSystem& files,
                                                  const Path& dir) {
  SPAR_ASSIGN_OR_RETURN(auto numbers,
                        ListNumbered(files, dir, [&](int64_t number) {
                          return SegmentPath(dir, number);
                        }));
  std::erase_if(numbers, [](int64_t number) { return number <= 0; });
  return numbers;
}

std::string SummaryFrame(v1::LogSummary before) {
  before.set_version(kSegmentVersion);
  v1::LogEntry entry;
  *entry.mutable_summary() = std::move(before);
  return EncodeFrame(entry.SerializeAsString());
}

std::string GameFrame(const v1::GameRecord& game) {
  v1::LogEntry entry;
  *entry.mutable_game() = game;
  return EncodeFrame(entry.SerializeAsString());
}

absl::StatusOr<Segment> Segment::Read(FileSystem& files, const Path& path) {
  SPAR_ASSIGN_OR_RETURN(std::string bytes, files.Read(path));
  Segment segment;
  segment.path_ = path;
  segment.bytes_ = std::make_unique<std::string>(std::move(bytes));
  segment.index_ = FindFrames(*segment.bytes_);
  if (segment.index_.frames.empty()) return segment;
  SPAR_ASSIGN_OR_RETURN(v1::LogEntry first, segment.Entry(0));
  if (first.has_summary())
    segment.before_ = std::move(*first.mutable_summary());
  return segment;
}

absl::StatusOr<v1::GameRecord> Segment::Game(int index) const {
  SPAR_ASSIGN_OR_RETURN(v1::LogEntry entry, Entry(first_game() + index));
  return std::move(*entry.mutable_game());
}

// A frame with a good checksum is as it was written, so this is no damage.
absl::StatusOr<v1::LogEntry> Segment::Entry(int frame) const {
  const auto payload = DecodeBody(index_.frames[frame].body);
  v1::LogEntry entry;
  if (payload && entry.ParseFromString(*payload) &&
      (entry.has_game() ||
       (frame == 0 && entry.summary().version() == kSegmentVersion))) {
    return entry;
  }
  return absl::FailedPreconditionError(absl::StrCat(
      path_.string(), " is in a format that needs a later version of Spar"));
}

}  // namespace spar::learner
