#ifndef SPAR_ENGINE_GTP_GO_SEARCH_H_
#define SPAR_ENGINE_GTP_GO_SEARCH_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/gtp/go_game.h"
#include "engine/gtp/go_judge.h"
#include "net/backends/backend.h"
#include "search/leaf_batch.h"
#include "search/searcher.h"

namespace spar::engine {

enum class GoPhase : uint8_t { kPlay, kCleanUp };

// What a search is asked to do, besides keeping to its limits.
struct GoTask {
  search::MoveFilter filter = nullptr;
  search::SearchHooks hooks = {};
  // If not, dead stones are judged in full even once the time has run out.
  bool judge_in_time = true;
};

// A network at work on one size of board under one scoring.
class GoSearch {
 public:
  GoSearch(const std::shared_ptr<const Game>& game, const net::Network& network,
           const search::SearchOptions& options);

  // Has the backends do the set-up that they leave to their first batches.
  absl::Status WarmUp();

  struct Choice {
    Move move;
    Outcome expected;  // For the side that plays it.
  };

  // Searches for the game's mover. If the game has only gone on since the last
  // search, and neither has a filter, the visits below its new moves are kept.
  absl::StatusOr<Choice> Search(const GoGame& game,
                                const search::SearchLimits& limits,
                                const GoTask& task = {});
  // The same, and then ReviewGoMove, all within the limits.
  absl::StatusOr<Choice> Choose(const GoGame& game,
                                const search::SearchLimits& limits,
                                GoTask task = {},
                                GoPhase phase = GoPhase::kPlay);

  // These speak of the last search.
  const search::Searcher& searcher() const { return searcher_; }
  const go::Position& position() const {
    return static_cast<const go::Position&>(searcher_.state());
  }
  // The network's mean along the best line: from -1 to 1, which is the mover.
  absl::StatusOr<std::vector<float>> Ownership();

  StoneJudge& judge() { return judge_; }

 private:
  absl::StatusOr<Choice> Run(const GoGame& game, const GoTask& task);
  bool AdvanceTo(const GoGame& game);
  absl::StatusOr<bool> BeatsNullMove(const Outcome& expected, GoGame game);

  search::Searcher searcher_;
  search::LeafBatch owners_;
  StoneJudge judge_;
  std::optional<GoGame> root_;  // Of a tree that may be kept.
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_GO_SEARCH_H_
