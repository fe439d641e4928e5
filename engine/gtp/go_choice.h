#ifndef SPAR_ENGINE_GTP_GO_CHOICE_H_
#define SPAR_ENGINE_GTP_GO_CHOICE_H_

#include <cstdint>
#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/gtp/go_judge.h"
#include "engine/players/network_player.h"
#include "games/game.h"
#include "games/go/position.h"
#include "search/searcher.h"

// The search counts every stone on the board as alive, and a referee or a
// person may not. These choose moves that end a game properly for either.

namespace spar::engine {

// What is known of the way that a game will be counted.
struct GoReferee {
  enum class Lifting : uint8_t {
    kAlways,
    kPerhaps,
    kNever,
    kDisputed,  // The dead stones are to be captured.
  };

  Lifting lifting = Lifting::kPerhaps;
  // The same position under territory scoring, if it may be counted so.
  const go::Position* by_territory = nullptr;
};

// Has just the search's move if that will do. Otherwise it keeps a game going
// until it is settled, and then passes, unless a referee who lifts nothing
// needs captures that a count by territory can afford. `go_on` limits `judge`.
absl::StatusOr<Shortlist> ReviewGoMove(const search::Searcher& search,
                                       const GoReferee& referee,
                                       StoneJudge& judge,
                                       absl::FunctionRef<bool()> go_on);

// The same for a match, if it is counted otherwise than the search expects.
MoveReviewer NewGoReviewer(const std::shared_ptr<const Game>& game,
                           const net::Network& network);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_GO_CHOICE_H_
