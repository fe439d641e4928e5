#ifndef SPAR_SEARCH_RACE_BACKUP_H_
#define SPAR_SEARCH_RACE_BACKUP_H_

#include <memory>
#include <vector>

#include "games/game.h"
#include "search/leaf_batch.h"

namespace spar::search {

// Less luck, a chance can come out below 0. This makes it 0, and the sum 1.
Outcome WithoutNegativeChances(Outcome outcome);

// What a position in a race is worth before the roll, as a training target that
// looks at every roll, for the cost of scoring the plays of one. In a race the
// dice count for far more than the plays do, so any one play of each roll
// shows how lucky the real roll was, and that luck is taken off its result.
class RaceBackup {
 public:
  explicit RaceBackup(const Game& game);

  // `roll` is the one that is about to come at `state`.
  void Queue(const State& state, Move roll, LeafBatch& batch);
  // Does nothing unless it has queued positions in this batch.
  void BackUp(const LeafBatch& batch);

  // `best` is the outcome after the best play of that roll.
  Outcome LessLuck(Outcome best) const;

 private:
  struct Queued {
    int slot;
    float weight;  // In the luck.
  };

  std::unique_ptr<State> rolled_;
  std::vector<Move> rolls_;
  std::vector<Move> plays_;
  std::vector<Queued> queued_;
  Outcome luck_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_RACE_BACKUP_H_
