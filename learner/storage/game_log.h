#ifndef SPAR_LEARNER_STORAGE_GAME_LOG_H_
#define SPAR_LEARNER_STORAGE_GAME_LOG_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "learner/notify.h"
#include "learner/storage/file_system.h"
#include "learner/storage/stored_games.h"
#include "proto/storage.pb.h"

namespace spar::learner {

struct GameTotals {
  int64_t games = 0;
  int64_t positions = 0;
  int64_t trainable_positions = 0;
  double flops = 0;

  bool operator==(const GameTotals&) const = default;
};

GameTotals TotalsOf(const v1::LogSummary& summary);

// Keeps a summary of the log up to date, game by game.
void AddToSummary(const v1::GameRecord& game, v1::LogSummary& summary);

// Append-only store of finished games, in a folder of segments. Thread-safe.
class GameLog {
 public:
  static constexpr int64_t kSegmentBytes = 8 << 20;

  // Opens or creates the log. A torn last record, left by a crash, is dropped.
  // That, and each damaged record that is skipped, is told to `notify`.
  static absl::StatusOr<std::unique_ptr<GameLog>> Open(
      FileSystem& files, const Path& dir, Notify notify,
      int64_t segment_bytes = kSegmentBytes);

  // What a log holds, without changing it. A learner may be writing to it.
  static absl::StatusOr<GameTotals> Count(FileSystem& files, const Path& dir);

  // Returns once the games are on disk, and says which were new. A game is not
  // new if its actor has one stored with the same sequence number or a higher,
  // unless damage took it. Calls that wait for the disk together share one
  // sync. After one failure, every call fails.
  absl::StatusOr<std::vector<bool>> Append(
      std::span<const v1::GameRecord* const> games);

  // Visits the games from the latest back, for as long as `visit` returns true.
  absl::Status ReadBackwards(const GameVisitor& visit) const;

  GameTotals totals() const;
  // The failure that ended writing, if there was one.
  absl::Status health() const;

 private:
  // One call of Append.
  struct Batch {
    std::span<const v1::GameRecord* const> games;
    std::vector<std::string> frames = {};
    std::vector<bool> is_new = {};
    std::optional<absl::Status> outcome = std::nullopt;
  };

  GameLog(FileSystem& files, Path dir, Notify notify, int64_t segment_bytes);

  absl::Status OpenSegment(int64_t number, int64_t size)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void WriteQueue() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status WriteNewGames(std::span<Batch* const> batches)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status Write(std::string_view frames)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  FileSystem& files_;
  const Path dir_;
  const Notify notify_;
  const int64_t segment_bytes_;

  absl::Mutex mutex_;
  v1::LogSummary summary_ ABSL_GUARDED_BY(mutex_);
  std::unique_ptr<AppendFile> tail_ ABSL_GUARDED_BY(mutex_);
  int64_t tail_number_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t tail_size_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t tail_limit_ ABSL_GUARDED_BY(mutex_) = 0;

  absl::Mutex queue_mutex_ ABSL_ACQUIRED_AFTER(mutex_);
  std::vector<Batch*> queue_ ABSL_GUARDED_BY(queue_mutex_);

  // Apart from the rest, so that reading these never waits for the disk.
  mutable absl::Mutex report_mutex_ ABSL_ACQUIRED_AFTER(mutex_);
  GameTotals totals_ ABSL_GUARDED_BY(report_mutex_);
  absl::Status health_ ABSL_GUARDED_BY(report_mutex_);
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_GAME_LOG_H_
