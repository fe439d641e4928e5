#ifndef SPAR_WEB_SERVER_SITTING_H_
#define SPAR_WEB_SERVER_SITTING_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "search/limits.h"
#include "web/boards/game_line.h"

namespace spar::web {

// A game between a person and a network. The server keeps none: each request
// brings the whole of it, as a Sitting of web/page/types.d.ts. The dice follow
// from the seed, so taking a move back does not change them.
struct Sitting {
  // Checks every move, and throws the dice up to the next decision.
  static absl::StatusOr<Sitting> Parse(const std::shared_ptr<const Game>& game,
                                       std::string_view json);

  // Refuses a game in which nobody is to move.
  absl::Status CheckOpen() const;
  // As a Table of web/page/types.d.ts.
  absl::StatusOr<Json> Table() const;

  GameLine line;
  int64_t network = 0;
  search::SearchLimits limits = {};
  uint64_t seed = 0;
  std::vector<Step> steps = {};  // Of the move that the person is entering.
};

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_SITTING_H_
