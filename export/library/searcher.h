#ifndef SPAR_EXPORT_LIBRARY_SEARCHER_H_
#define SPAR_EXPORT_LIBRARY_SEARCHER_H_

#include <memory>
#include <stop_token>

#include "absl/status/statusor.h"
#include "export/library/include/spar.h"
#include "export/library/report.h"
#include "games/game.h"
#include "net/backends/backend.h"

namespace spar::exports::capi {

// A spar_limits, with the largest value in the place of each that is not set.
struct Bounds {
  int visits;
  int plies;
  double seconds;
  std::stop_token stop;
};

// The search that suits a game. For one thread.
class Searcher {
 public:
  // `options` has its defaults filled in.
  static std::unique_ptr<Searcher> For(const std::shared_ptr<const Game>& game,
                                       const net::Network& network,
                                       const spar_engine_options& options);

  virtual ~Searcher() = default;

  // A player must be to move. After an error the searcher must be discarded.
  virtual absl::StatusOr<Report> Search(const spar_position& position,
                                        const Bounds& bounds) = 0;
};

}  // namespace spar::exports::capi

#endif  // SPAR_EXPORT_LIBRARY_SEARCHER_H_
