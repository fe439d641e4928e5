#include "actor/outbox.h"

#include <utility>

namespace spar::actor {
namespace {

int64_t BytesOf(const v1::GameRecord& game) {
  return static_cast<int64_t>(game.ByteSizeLong());
}

}  // namespace

void Outbox::Push(v1::GameRecord game) {
  const absl::MutexLock lock(mutex_);
  game.set_actor(actor_);
  game.set_sequence(++last_sequence_);
  bytes_ += BytesOf(game);
  games_.push_back(std::move(game));
}

void Outbox::AwaitRoom(const std::stop_token& stop) const {
  // Unlocking makes the mutex look at its waiters' conditions again.
  const std::stop_callback wake(stop, [this] { absl::MutexLock lock(mutex_); });
  const auto ready = [&] {
    return bytes_ <= capacity_bytes_ || stop.stop_requested();
  };
  const absl::MutexLock lock(mutex_, absl::Condition(&ready));
}

v1::SubmitGamesRequest Outbox::Oldest(int64_t max_bytes) const {
  const absl::MutexLock lock(mutex_);
  v1::SubmitGamesRequest batch;
  int64_t bytes = 0;
  for (const v1::GameRecord& game : games_) {
    bytes += BytesOf(game);
    if (bytes > max_bytes && !batch.games().empty()) break;
    *batch.add_games() = game;
  }
  return batch;
}

void Outbox::ForgetOldest(int count) {
  const absl::MutexLock lock(mutex_);
  for (int i = 0; i < count; ++i) {
    bytes_ -= BytesOf(games_.front());
    games_.pop_front();
  }
}

bool Outbox::full() const {
  const absl::MutexLock lock(mutex_);
  return bytes_ > capacity_bytes_;
}

int Outbox::size() const {
  const absl::MutexLock lock(mutex_);
  return static_cast<int>(games_.size());
}

}  // namespace spar::actor
