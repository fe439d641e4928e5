#ifndef SPAR_LEARNER_SERVICE_GAME_INGESTER_H_
#define SPAR_LEARNER_SERVICE_GAME_INGESTER_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "games/game.h"
#include "learner/notify.h"
#include "learner/storage/game_log.h"
#include "learner/training/borrowed_games.h"
#include "learner/training/replay_window.h"
#include "proto/service.pb.h"

namespace spar::learner {

// Checks the games that actors send, stores them, and keeps the replay window
// up to date with them. Thread-safe.
class GameIngester {
 public:
  // `rejected` counts the run's bad games so far. The borrowed games count as
  // having come before its own, and must outlive it.
  GameIngester(v1::Config config, std::shared_ptr<const Game> game,
               std::unique_ptr<GameLog> log, const BorrowedGames& borrowed,
               int64_t rejected, Notify notify);

  // Fills the window afresh from the log, unless it is stopped first. The games
  // that led to the setbacks are left out.
  absl::Status Refill(std::span<const v1::Setback> setbacks,
                      const std::stop_token& stop);

  struct Receipt {
    v1::SubmitGamesReply reply;
    int64_t positions = 0;  // In the games that were stored.
  };

  // Returns once the good games are on disk, with a receipt for each request. A
  // bad game costs only itself.
  absl::StatusOr<std::vector<Receipt>> Submit(
      std::span<const v1::SubmitGamesRequest* const> requests);

  // Waits until the window has had more games than this, or for `timeout`.
  void AwaitGames(int64_t games, absl::Duration timeout) const;

  // Of the games that have reached the window.
  GameTotals totals() const;
  int64_t rejected() const { return rejected_; }
  const ReplayWindow& window() const { return window_; }
  absl::Status health() const { return log_->health(); }

 private:
  absl::StatusOr<GameSamples> Check(const v1::GameRecord& record,
                                    uint64_t sender,
                                    uint64_t previous_sequence) const;
  void Reject(const v1::Caller& sender, const v1::GameRecord& record,
              const absl::Status& reason, v1::SubmitGamesReply& reply);
  float Lambda() const;
  int64_t PositionsWanted(const GameTotals& own) const;
  void Admit(const v1::GameRecord& record, GameSamples samples);

  const v1::Config config_;
  const std::shared_ptr<const Game> game_;
  const std::unique_ptr<GameLog> log_;
  const BorrowedGames& borrowed_;
  const Notify notify_;
  ReplayWindow window_;
  std::atomic<int64_t> rejected_;

  mutable absl::Mutex mutex_;
  GameTotals totals_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_GAME_INGESTER_H_
