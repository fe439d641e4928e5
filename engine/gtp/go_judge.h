#ifndef SPAR_ENGINE_GTP_GO_JUDGE_H_
#define SPAR_ENGINE_GTP_GO_JUDGE_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/players/player.h"
#include "games/go/position.h"
#include "games/go/scoring/dead_stones.h"
#include "net/backends/backend.h"
#include "search/leaf_batch.h"

namespace spar::engine {

// Tells the dead stones from the living, starting from a network's ownership.
// For one thread.
class StoneJudge {
 public:
  // `game` is the Go that the network is ready for.
  StoneJudge(std::shared_ptr<const Game> game, const net::Network& network);

  absl::Status WarmUp() { return batch_.WarmUp(); }

  // Can take a second, unless `go_on` cuts its searches short.
  absl::StatusOr<go::Verdict> Examine(
      const go::Position& position,
      absl::FunctionRef<bool()> go_on = [] { return true; });
  // By a few evaluations, and no search.
  absl::StatusOr<go::Verdict> Glance(const go::Position& position);

 private:
  absl::StatusOr<std::vector<float>> Ownership(const go::Position& position,
                                               int symmetries);
  absl::StatusOr<std::vector<float>> OwnershipAt(float komi,
                                                 const go::Position& position,
                                                 int symmetries);

  search::LeafBatch batch_;
};

std::unique_ptr<Adjudicator> NewGoAdjudicator(
    std::shared_ptr<const Game> game,
    std::shared_ptr<const net::Network> network);

// As EngineModule::count_without.
absl::StatusOr<Adjudication> CountGoWithout(const State& state,
                                            std::span<const Move> dead);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_GO_JUDGE_H_
