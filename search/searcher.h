#ifndef SPAR_SEARCH_SEARCHER_H_
#define SPAR_SEARCH_SEARCHER_H_

#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/leaf_batch.h"
#include "search/puct.h"

namespace spar::search {

// Several threads on one position. They take turns at the tree, and each
// evaluates its own batch meanwhile. With one thread a seed fixes the result.
class SearchThreads {
 public:
  SearchThreads(const std::shared_ptr<const Game>& game,
                const net::Network& network, int threads);

  absl::Status WarmUp();

  // Searches until `search` is done with `visits`, or has a visit and `go_on`
  // says no. That is asked before each batch, by one thread at a time, and may
  // read the search. After an error the search must be reset.
  absl::Status Run(PuctSearch& search, int visits,
                   absl::FunctionRef<bool()> go_on);

 private:
  std::vector<LeafBatch> batches_;  // One for each thread.
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_SEARCHER_H_
