#ifndef SPAR_ENGINE_GO_JUDGE_H_
#define SPAR_ENGINE_GO_JUDGE_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/adjudicator.h"
#include "games/go/count.h"
#include "games/go/position.h"
#include "net/backend.h"
#include "search/leaf_batch.h"
#include "search/puct.h"

namespace spar {

// What a network makes of a board on which nobody plays on.
struct StoneVerdict {
  std::vector<float> ownership;  // From -1 to 1, which is Black.
  std::vector<Move> dead;
  go::Count count;  // Without the dead.
};

// Tells the dead stones from the living by a network's ownership. For one
// thread.
class StoneJudge {
 public:
  // `game` is the Go that the network is ready for.
  StoneJudge(std::shared_ptr<const Game> game, const Network& network);

  absl::StatusOr<StoneVerdict> Examine(const go::Position& position) {
    return Examine(position, kAllSymmetries);
  }

  // The search's move, for a game that will be counted with the dead stones
  // lifted. It passes where the search would capture them or fill its own
  // territory, and closes a border before it passes.
  absl::StatusOr<Move> MoveOrPass(const PuctSearch& search);

 private:
  static constexpr int kAllSymmetries = 8;

  absl::StatusOr<StoneVerdict> Examine(const go::Position& position,
                                       int symmetries);
  absl::StatusOr<std::vector<int>> Evaluate(const go::Position& position,
                                            float komi, int symmetries);

  LeafBatch batch_;
};

std::unique_ptr<Adjudicator> NewGoAdjudicator(
    std::shared_ptr<const Game> game, std::shared_ptr<const Network> network);

}  // namespace spar

#endif  // SPAR_ENGINE_GO_JUDGE_H_
