#ifndef SPAR_ENGINE_GTP_GO_SEARCH_H_
#define SPAR_ENGINE_GTP_GO_SEARCH_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "engine/gtp/go_game.h"
#include "engine/gtp/go_judge.h"
#include "net/backends/backend.h"
#include "search/leaf_batch.h"
#include "search/puct.h"
#include "search/searcher.h"

namespace spar::engine {

class GoSearch;

struct GoSearchOptions {
  int threads = 1;
  size_t max_tree_bytes = size_t{512} << 20;
  uint64_t seed = 0;
  std::function<absl::Time()> now = absl::Now;
};

// What a search is asked to do.
struct GoTask {
  static constexpr int kEndless = 1 << 30;

  int visits = kEndless;
  search::MoveFilter filter = nullptr;
  // Asked before each batch but the first of a new tree.
  std::function<bool(const search::PuctSearch&)> go_on =
      [](const search::PuctSearch&) { return true; };
  // Asked while dead stones are judged, before a pass.
  std::function<bool()> may_judge = [] { return true; };
  // Called after each interval, and at the end, while the search stands still.
  std::function<absl::Status(GoSearch&)> report = nullptr;
  absl::Duration interval = absl::InfiniteDuration();
};

// A network at work on one size of board under one scoring.
class GoSearch {
 public:
  GoSearch(const std::shared_ptr<const Game>& game, const net::Network& network,
           const GoSearchOptions& options);

  // Has the backends do the set-up that they leave to their first batches.
  absl::Status WarmUp();

  // Searches for the game's mover. If the game has only gone on since the last
  // search, and neither has a filter, the visits below its new moves are kept.
  absl::Status Run(const GoGame& game, const GoTask& task);
  // Makes the next search start afresh, if keeping the tree could take longer.
  void ForgetUnlessKeptWithin(absl::Duration time);

  // The rest speak of the last search.
  const search::PuctSearch& puct() const { return puct_; }
  const go::Position& position() const {
    return static_cast<const go::Position&>(puct_.state());
  }
  // The network's mean along the best line: from -1 to 1, which is the mover.
  absl::StatusOr<std::vector<float>> Ownership();

  StoneJudge& judge() { return judge_; }

 private:
  bool AdvanceTo(const GoGame& game);

  std::function<absl::Time()> now_;
  search::SearchThreads threads_;
  search::LeafBatch owners_;
  StoneJudge judge_;
  search::PuctSearch puct_;
  std::optional<GoGame> root_;  // Of a tree that may be kept.
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_GO_SEARCH_H_
