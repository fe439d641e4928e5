#include "learner/training/replay_window.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace spar::learner {

ReplayWindow::ReplayWindow(std::shared_ptr<const Game> game, int64_t max_bytes)
    : game_(std::move(game)), max_bytes_(max_bytes) {}

void ReplayWindow::Add(GameSamples game, int64_t wanted) {
  if (game.size() == 0) return;
  const absl::MutexLock lock(mutex_);
  bytes_ += game.bytes();
  entries_.push_back({.first = end_, .game = std::move(game)});
  end_ += entries_.back().game.size();
  while (entries_.size() > 1 &&
         (bytes_ > max_bytes_ || end_ - entries_[1].first >= wanted)) {
    bytes_ -= entries_.front().game.bytes();
    entries_.pop_front();
    begin_ = entries_.front().first;
  }
}

bool ReplayWindow::AddOlder(GameSamples game, int64_t wanted) {
  if (game.size() == 0) return true;
  const absl::MutexLock lock(mutex_);
  if (!entries_.empty() &&
      (end_ - begin_ >= wanted || bytes_ + game.bytes() > max_bytes_)) {
    return false;
  }
  bytes_ += game.bytes();
  begin_ -= game.size();
  entries_.push_front({.first = begin_, .game = std::move(game)});
  return true;
}

void ReplayWindow::Clear() {
  const absl::MutexLock lock(mutex_);
  entries_.clear();
  begin_ = end_ = bytes_ = 0;
}

net::TrainingBatch ReplayWindow::Sample(int count, Random& random) const {
  const std::span<const Symmetry> symmetries = game_->symmetries();
  net::TrainingBatch batch;
  const absl::ReaderMutexLock lock(mutex_);
  if (entries_.empty()) return batch;
  for (int i = 0; i < count; ++i) {
    const int64_t position =
        begin_ + static_cast<int64_t>(random() % (end_ - begin_));
    const Entry& entry = *std::prev(
        std::ranges::upper_bound(entries_, position, {}, &Entry::first));
    entry.game.AddTo(batch, position - entry.first, game_->encoding(),
                     symmetries[random.Below(symmetries.size())]);
  }
  return batch;
}

int64_t ReplayWindow::positions() const {
  const absl::ReaderMutexLock lock(mutex_);
  return end_ - begin_;
}

int64_t ReplayWindow::bytes() const {
  const absl::ReaderMutexLock lock(mutex_);
  return bytes_;
}

}  // namespace spar::learner
