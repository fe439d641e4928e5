#include "learner/storage/game_log.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "learner/storage/segment.h"

namespace spar::learner {
namespace {

using LogGap = v1::LogSummary::Gap;

uint64_t HighWaterMark(const v1::LogSummary& summary, uint64_t actor) {
  const auto mark = summary.high_water_marks().find(actor);
  return mark == summary.high_water_marks().end() ? 0 : mark->second;
}

// Its index, or the number of gaps if the game is in none.
int GapAround(const v1::GameRecord& game, const v1::LogSummary& summary) {
  const auto holds_game = [&game](const LogGap& gap) {
    return gap.actor() == game.actor() && gap.first() <= game.sequence() &&
           game.sequence() <= gap.last();
  };
  return std::ranges::find_if(summary.gaps(), holds_game) -
         summary.gaps().begin();
}

void AddGap(uint64_t actor, uint64_t first, uint64_t last,
            v1::LogSummary& summary) {
  if (first > last) return;
  LogGap& gap = *summary.add_gaps();
  gap.set_actor(actor);
  gap.set_first(first);
  gap.set_last(last);
}

void FillGap(const v1::GameRecord& game, v1::LogSummary& summary) {
  const int index = GapAround(game, summary);
  if (index == summary.gaps_size()) return;
  const LogGap gap = summary.gaps(index);
  summary.mutable_gaps()->DeleteSubrange(index, 1);
  AddGap(gap.actor(), gap.first(), game.sequence() - 1, summary);
  AddGap(gap.actor(), game.sequence() + 1, gap.last(), summary);
}

// Whether the log lacks the game: its sequence number is above its actor's
// highest, or in a gap.
bool IsNewGame(const v1::GameRecord& game, const v1::LogSummary& summary) {
  return game.sequence() > HighWaterMark(summary, game.actor()) ||
         GapAround(game, summary) < summary.gaps_size();
}

// Adds all its games. A power cut can lose a record and keep the next, so the
// numbers that an actor skips after damage become a gap, for a resend to fill.
absl::Status AddSegment(const Segment& segment, v1::LogSummary& summary) {
  bool after_damage = false;
  for (int i = 0; i < segment.games(); ++i) {
    SPAR_ASSIGN_OR_RETURN(const v1::GameRecord game, segment.Game(i));
    after_damage = after_damage || segment.FollowsDamage(i);
    const uint64_t mark = HighWaterMark(summary, game.actor());
    if (after_damage && game.sequence() > mark)
      AddGap(game.actor(), mark + 1, game.sequence() - 1, summary);
    AddToSummary(game, summary);
  }
  return absl::OkStatus();
}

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
    SPAR_RETURN_IF_ERROR(AddSegment(segment, end.summary));
  return end;
}

}  // namespace

GameTotals TotalsOf(const v1::LogSummary& summary) {
  return {.games = summary.games(),
          .positions = summary.positions(),
          .trainable_positions = summary.trainable_positions(),
          .flops = summary.flops()};
}

void AddToSummary(const v1::GameRecord& game, v1::LogSummary& summary) {
  summary.set_games(summary.games() + 1);
  summary.set_positions(summary.positions() + game.moves_size());
  summary.set_trainable_positions(
      summary.trainable_positions() +
      std::ranges::count_if(game.policy_sizes(),
                            [](uint32_t size) { return size > 0; }));
  summary.set_flops(summary.flops() + game.flops());
  uint64_t& mark = (*summary.mutable_high_water_marks())[game.actor()];
  if (game.sequence() > mark) {
    mark = game.sequence();
  } else {
    FillGap(game, summary);
  }
}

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
