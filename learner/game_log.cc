#include "learner/game_log.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "learner/frame.h"

namespace spar {
namespace {

constexpr uint32_t kSegmentVersion = 1;

struct Segment {
  std::optional<v1::LogSummary> before;  // Missing if it was damaged.
  std::vector<v1::GameRecord> games;
  std::vector<size_t> damage;
  size_t good_size = 0;
  size_t size = 0;
};

Path SegmentPath(const Path& dir, int64_t number) {
  return dir / absl::StrFormat("%08d.games", number);
}

absl::StatusOr<std::vector<int64_t>> LatestFirst(FileSystem& files,
                                                 const Path& dir) {
  SPAR_ASSIGN_OR_RETURN(const auto names, files.List(dir));
  std::vector<int64_t> numbers;
  for (const std::string& name : names) {
    int64_t number = 0;
    if (absl::SimpleAtoi(name.substr(0, name.find('.')), &number) &&
        SegmentPath(dir, number).filename() == name) {
      numbers.push_back(number);
    }
  }
  std::ranges::sort(numbers, std::greater());
  return numbers;
}

absl::StatusOr<Segment> ReadSegment(FileSystem& files, const Path& path) {
  SPAR_ASSIGN_OR_RETURN(const std::string bytes, files.Read(path));
  const DecodedFrames frames = DecodeFrames(bytes);
  Segment segment;
  segment.damage = frames.damage;
  segment.good_size = frames.end;
  segment.size = bytes.size();
  for (const std::string& payload : frames.payloads) {
    v1::LogEntry entry;
    if (!entry.ParseFromString(payload) ||
        (entry.has_summary() && entry.summary().version() != kSegmentVersion)) {
      return absl::FailedPreconditionError(absl::StrCat(
          path.string(), " is in a format that needs a later version of Spar"));
    }
    if (entry.has_summary()) segment.before = entry.summary();
    if (entry.has_game()) {
      segment.games.push_back(std::move(*entry.mutable_game()));
    }
  }
  return segment;
}

void Add(const v1::GameRecord& game, v1::LogSummary& summary) {
  summary.set_games(summary.games() + 1);
  summary.set_positions(summary.positions() + game.moves_size());
  summary.set_trainable_positions(
      summary.trainable_positions() +
      std::ranges::count_if(game.policy_sizes(),
                            [](uint32_t size) { return size > 0; }));
  uint64_t& mark = (*summary.mutable_high_water_marks())[game.actor()];
  mark = std::max(mark, game.sequence());
}

GameTotals TotalsOf(const v1::LogSummary& summary) {
  return {.games = summary.games(),
          .positions = summary.positions(),
          .trainable_positions = summary.trainable_positions()};
}

struct LogEnd {
  v1::LogSummary summary;
  int64_t number = 1;  // Of the last segment.
  size_t good_size = 0;
  size_t size = 0;
};

// Reads back only as far as the latest segment whose summary is whole.
absl::StatusOr<LogEnd> FindEnd(FileSystem& files, const Path& dir) {
  SPAR_ASSIGN_OR_RETURN(const auto numbers, LatestFirst(files, dir));
  LogEnd end;
  std::vector<v1::GameRecord> unsummarised;
  for (const int64_t number : numbers) {
    SPAR_ASSIGN_OR_RETURN(Segment segment,
                          ReadSegment(files, SegmentPath(dir, number)));
    if (number == numbers.front()) {
      end.number = number;
      end.good_size = segment.good_size;
      end.size = segment.size;
    }
    std::ranges::move(segment.games, std::back_inserter(unsummarised));
    if (segment.before) {
      end.summary = *segment.before;
      break;
    }
  }
  for (const v1::GameRecord& game : unsummarised) Add(game, end.summary);
  end.summary.set_version(kSegmentVersion);
  return end;
}

}  // namespace

GameLog::GameLog(FileSystem& files, Path dir, Notify notify,
                 int64_t segment_bytes)
    : files_(files),
      dir_(std::move(dir)),
      notify_(std::move(notify)),
      segment_bytes_(segment_bytes) {}

absl::StatusOr<std::unique_ptr<GameLog>> GameLog::Open(FileSystem& files,
                                                       const Path& dir,
                                                       Notify notify,
                                                       int64_t segment_bytes) {
  SPAR_ASSIGN_OR_RETURN(LogEnd end, FindEnd(files, dir));
  if (end.good_size < end.size) {
    notify(absl::StrCat(SegmentPath(dir, end.number).string(),
                        ": dropped a torn record at byte ", end.good_size));
  }
  auto log = absl::WrapUnique(
      new GameLog(files, dir, std::move(notify), segment_bytes));
  const absl::MutexLock lock(log->mutex_);
  log->summary_ = std::move(end.summary);
  SPAR_RETURN_IF_ERROR(log->OpenSegment(end.number, end.good_size));
  const absl::MutexLock report_lock(log->report_mutex_);
  log->totals_ = TotalsOf(log->summary_);
  return log;
}

absl::StatusOr<GameTotals> GameLog::Count(FileSystem& files, const Path& dir) {
  SPAR_ASSIGN_OR_RETURN(const LogEnd end, FindEnd(files, dir));
  return TotalsOf(end.summary);
}

absl::Status GameLog::OpenSegment(int64_t number, int64_t size) {
  SPAR_ASSIGN_OR_RETURN(tail_,
                        files_.OpenToAppend(SegmentPath(dir_, number), size));
  tail_number_ = number;
  tail_size_ = size;
  // What a killed learner wrote may be readable and still not on disk.
  if (size > 0) return tail_->Sync();
  v1::LogEntry entry;
  *entry.mutable_summary() = summary_;
  return Write(EncodeFrame(entry.SerializeAsString()));
}

absl::Status GameLog::Write(std::string_view frames) {
  SPAR_RETURN_IF_ERROR(tail_->Append(frames));
  tail_size_ += std::ssize(frames);
  return tail_->Sync();
}

absl::StatusOr<std::vector<bool>> GameLog::Append(
    std::span<const v1::GameRecord* const> games) {
  std::vector<std::string> frames;
  for (const v1::GameRecord* game : games) {
    v1::LogEntry entry;
    *entry.mutable_game() = *game;
    frames.push_back(EncodeFrame(entry.SerializeAsString()));
  }

  const absl::MutexLock lock(mutex_);
  SPAR_RETURN_IF_ERROR(health());
  absl::Status status;
  if (tail_size_ >= segment_bytes_) status = OpenSegment(tail_number_ + 1, 0);
  std::vector<bool> is_new;
  std::string new_frames;
  for (size_t i = 0; i < games.size(); ++i) {
    const auto& marks = summary_.high_water_marks();
    const auto mark = marks.find(games[i]->actor());
    is_new.push_back(mark == marks.end() ||
                     games[i]->sequence() > mark->second);
    if (!is_new.back()) continue;
    Add(*games[i], summary_);
    new_frames += frames[i];
  }
  if (status.ok() && !new_frames.empty()) status = Write(new_frames);

  const absl::MutexLock report_lock(report_mutex_);
  health_ = status;
  SPAR_RETURN_IF_ERROR(status);
  totals_ = TotalsOf(summary_);
  return is_new;
}

absl::Status GameLog::ReadBackwards(
    const std::function<bool(const v1::GameRecord&)>& visit) const {
  SPAR_ASSIGN_OR_RETURN(const auto numbers, LatestFirst(files_, dir_));
  for (const int64_t number : numbers) {
    const Path path = SegmentPath(dir_, number);
    SPAR_ASSIGN_OR_RETURN(Segment segment, ReadSegment(files_, path));
    if (segment.good_size < segment.size) {
      segment.damage.push_back(segment.good_size);
    }
    for (const size_t offset : segment.damage) {
      notify_(absl::StrCat(path.string(), ": skipped a damaged record at byte ",
                           offset));
    }
    for (const v1::GameRecord& game : std::views::reverse(segment.games)) {
      if (!visit(game)) return absl::OkStatus();
    }
  }
  return absl::OkStatus();
}

GameTotals GameLog::totals() const {
  const absl::MutexLock lock(report_mutex_);
  return totals_;
}

absl::Status GameLog::health() const {
  const absl::MutexLock lock(report_mutex_);
  return health_;
}

}  // namespace spar
