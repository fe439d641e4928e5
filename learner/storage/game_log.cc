#include "learner/storage/game_log.h"

#include <ranges>
#include <string>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "learner/storage/segment.h"

namespace spar::learner {
namespace {

struct LogEnd {
  v1::LogSummary summary;
  int64_t number = 1;  // Of the last segment.
  size_t good_size = 0;
  size_t size = 0;
};

// Reads back only as far as the latest segment whose summary is whole.
absl::StatusOr<LogEnd> FindEnd(FileSystem& files, const Path& dir) {
  SPAR_ASSIGN_OR_RETURN(const auto numbers, ListSegments(files, dir));
  std::vector<Segment> latest_first;
  for (const int64_t number : std::views::reverse(numbers)) {
    SPAR_ASSIGN_OR_RETURN(Segment segment,
                          Segment::Read(files, SegmentPath(dir, number)));
    if (latest_first.emplace_back(std::move(segment)).before()) break;
  }
  if (latest_first.empty()) return LogEnd();
  LogEnd end = {
      .summary = latest_first.back().before().value_or(v1::LogSummary()),
      .number = numbers.back(),
      .good_size = latest_first.front().good_size(),
      .size = latest_first.front().size()};
  for (const Segment& segment : std::views::reverse(latest_first))
    SPAR_RETURN_IF_ERROR(AddToSummary(segment, end.summary));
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
  // The summary grows with the number of actors, and must not fill a segment.
  tail_limit_ = segment_bytes_ + static_cast<int64_t>(summary_.ByteSizeLong());
  // What a killed learner wrote may be readable and still not on disk.
  return size > 0 ? tail_->Sync() : Write(SummaryFrame(summary_));
}

absl::Status GameLog::Write(std::string_view frames) {
  absl::Status status = tail_->Append(frames);
  if (status.ok()) status = tail_->Sync();
  if (status.ok()) {
    tail_size_ += std::ssize(frames);
  } else {
    // After a failed sync, Linux can go on showing bytes that it will never
    // write, and the next learner would take them for stored games.
    files_.OpenToAppend(SegmentPath(dir_, tail_number_), tail_size_)
        .IgnoreError();
  }
  return status;
}

absl::StatusOr<std::vector<bool>> GameLog::Append(
    std::span<const v1::GameRecord* const> games) {
  Batch batch = {.games = games};
  for (const v1::GameRecord* game : games)
    batch.frames.push_back(GameFrame(*game));
  {
    const absl::MutexLock lock(queue_mutex_);
    queue_.push_back(&batch);
  }
  // Whoever gets the disk next writes for all who have queued meanwhile.
  const absl::MutexLock lock(mutex_);
  if (!batch.outcome) WriteQueue();
  SPAR_RETURN_IF_ERROR(batch.outcome.value());
  return std::move(batch.is_new);
}

void GameLog::WriteQueue() {
  std::vector<Batch*> batches;
  {
    const absl::MutexLock lock(queue_mutex_);
    batches.swap(queue_);
  }
  absl::Status status = health();
  if (status.ok()) status = WriteNewGames(batches);
  for (Batch* batch : batches) batch->outcome = status;
  const absl::MutexLock lock(report_mutex_);
  health_ = status;
  if (status.ok()) totals_ = TotalsOf(summary_);
}

absl::Status GameLog::WriteNewGames(std::span<Batch* const> batches) {
  if (tail_size_ >= tail_limit_)
    SPAR_RETURN_IF_ERROR(OpenSegment(tail_number_ + 1, 0));
  std::string frames;
  for (Batch* batch : batches) {
    for (size_t i = 0; i < batch->games.size(); ++i) {
      batch->is_new.push_back(IsNewGame(*batch->games[i], summary_));
      if (!batch->is_new.back()) continue;
      AddToSummary(*batch->games[i], summary_);
      frames += batch->frames[i];
    }
  }
  return frames.empty() ? absl::OkStatus() : Write(frames);
}

absl::Status GameLog::ReadBackwards(const GameVisitor& visit) const {
  return ReadStoredGames(files_, dir_, GameOrder::kLatestFirst, notify_, visit);
}

GameTotals GameLog::totals() const {
  const absl::MutexLock lock(report_mutex_);
  return totals_;
}

absl::Status GameLog::health() const {
  const absl::MutexLock lock(report_mutex_);
  return health_;
}

}  // namespace spar::learner
