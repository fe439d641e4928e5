#ifndef SPAR_WEB_SERVER_PLAY_REQUEST_H_
#define SPAR_WEB_SERVER_PLAY_REQUEST_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/session/game_session.h"
#include "search/limits.h"

namespace spar::web {

struct Strength {
  std::string name;
  search::SearchLimits limits;
};

// The weakest first. A request picks one, and can ask for no other search.
std::vector<Strength> StrengthsFor(const Game& game);

// The rules that a person may choose, the game's own first. None if there is no
// choice.
std::vector<Variant> VariantsOf(const Game& game);

// The server keeps no game against a person: each request brings the whole of
// it, as a PlayRequest of web/page/types.d.ts.
struct PlayRequest {
  // Checks every move, and rolls the dice up to the next decision.
  static absl::StatusOr<PlayRequest> Parse(std::shared_ptr<const Game> game,
                                           std::string_view json);

  // Refuses a game in which nobody is to move.
  absl::Status CheckOpen() const;

  engine::GameSession session;
  uint64_t seed = 0;
  int64_t network = 0;
  search::SearchLimits limits = {};
  // Of the move that is being entered. In a count, each disputes a group.
  std::vector<BoardStep> steps = {};
  std::optional<std::vector<Move>> dead = std::nullopt;  // Once it is counted.
};

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_PLAY_REQUEST_H_
