#ifndef SPAR_LEARNER_TRAINING_REPLAY_WINDOW_H_
#define SPAR_LEARNER_TRAINING_REPLAY_WINDOW_H_

#include <cstdint>
#include <deque>
#include <memory>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "base/random.h"
#include "games/game.h"
#include "learner/training/game_samples.h"
#include "net/training/trainer.h"

namespace spar::learner {

// The latest games' samples, bounded in bytes. Thread-safe.
class ReplayWindow {
 public:
  ReplayWindow(std::shared_ptr<const Game> game, int64_t max_bytes);

  // Adds the latest game. Drops the oldest ones while there are too many bytes,
  // or while `wanted` positions would be left without them.
  void Add(GameSamples game, int64_t wanted);

  // Adds a game from before all the others, unless there is no room for it or
  // there are `wanted` positions already. Says whether there may be room still.
  bool AddOlder(GameSamples game, int64_t wanted);

  void Clear();

  // Draws positions uniformly, each under a random symmetry. An empty window
  // gives none.
  net::TrainingBatch Sample(int count, Random& random) const;

  int64_t positions() const;
  int64_t bytes() const;
  int64_t max_bytes() const { return max_bytes_; }

 private:
  struct Entry {
    int64_t first;  // Positions are numbered on from game to game.
    GameSamples game;
  };

  const std::shared_ptr<const Game> game_;
  const int64_t max_bytes_;

  mutable absl::Mutex mutex_;
  std::deque<Entry> entries_ ABSL_GUARDED_BY(mutex_);
  int64_t begin_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t end_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_REPLAY_WINDOW_H_
