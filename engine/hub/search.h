#ifndef SPAR_ENGINE_HUB_SEARCH_H_
#define SPAR_ENGINE_HUB_SEARCH_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "engine/hub/notation.h"
#include "net/backends/backend.h"
#include "search/leaf_batch.h"
#include "search/puct.h"

namespace spar::engine {

// What a search has found so far.
struct Variation {
  std::vector<Move> moves;  // The move to play, and the best play after it.
  float value = 0;          // For the side to move, from -1 to 1.
  bool proven = false;
};

// A search of one draughts position after another, a batch at a time.
class HubSearch {
 public:
  // `game` is draughts.
  HubSearch(const std::shared_ptr<const Game>& game,
            const net::Network& network, uint64_t seed);

  // Forgets the tree.
  void Clear() { search_.Reset(root_.state()); }

  // Turns to a position whose game is not over. If it lies a few plies into the
  // tree, the visits below it are kept.
  void SetPosition(const HubPosition& position);
  // A lone legal move ends a search at once. This has it go on to the first
  // choice that follows, to learn what the position is worth.
  void SkipForcedMoves();

  // Whether it has this many visits, or more would be of no use.
  bool Done(int visits) const { return search_.Done(visits); }
  // Evaluates one batch, towards that many visits.
  absl::Status Step(int visits);

  int visits() const { return search_.tree().root().visits; }

  // These need at least one visit.
  Variation BestVariation() const;
  // Whether the move to play is also the one that was searched most.
  bool ChoiceIsClear() const;

 private:
  search::LeafBatch batch_;
  search::PuctSearch search_;
  HubPosition root_;          // Of the tree.
  std::vector<Move> forced_;  // From the position that was set to the root.
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_HUB_SEARCH_H_
