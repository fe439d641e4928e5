#ifndef SPAR_ACTOR_OUTBOX_H_
#define SPAR_ACTOR_OUTBOX_H_

#include <cstdint>
#include <deque>
#include <stop_token>

#include "absl/synchronization/mutex.h"
#include "proto/service.pb.h"

namespace spar::actor {

// An actor's finished games, kept until the learner acknowledges them.
// Thread-safe, with one thread to send.
class Outbox {
 public:
  Outbox(uint64_t actor, int64_t capacity_bytes)
      : actor_(actor), capacity_bytes_(capacity_bytes) {}

  // Gives the game its ID. Never waits, so that no finished game is lost.
  void Push(v1::GameRecord game);
  // Waits while the outbox holds more than its capacity, or until a stop.
  void AwaitRoom(const std::stop_token& stop) const;

  // The oldest games: as many as fit `max_bytes`, or one that does not.
  v1::SubmitGamesRequest Oldest(int64_t max_bytes) const;
  void ForgetOldest(int count);

  int size() const;
  bool full() const;

 private:
  const uint64_t actor_;
  const int64_t capacity_bytes_;
  mutable absl::Mutex mutex_;
  std::deque<v1::GameRecord> games_ ABSL_GUARDED_BY(mutex_);
  int64_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t last_sequence_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace spar::actor

#endif  // SPAR_ACTOR_OUTBOX_H_
