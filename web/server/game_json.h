#ifndef SPAR_WEB_SERVER_GAME_JSON_H_
#define SPAR_WEB_SERVER_GAME_JSON_H_

#include <memory>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "engine/session/game_session.h"
#include "proto/record.pb.h"
#include "web/server/json.h"

// A game as the page is told it, in the types of web/page/types.d.ts.

namespace spar::web {

// A Play: a legal move at `state`.
Json PlayJson(const State& state, Move move);

// A Result, or null while the game goes on.
Json ResultJson(const engine::GameSession& session);

// A PlayState but for its count, with the steps of a move that is being
// entered. Only the last step may be one that the rules refuse.
absl::StatusOr<Json> PlayStateJson(const engine::GameSession& session,
                                   std::span<const BoardStep> steps);

// An Opinion, by a short search. It covers the move `played`, if one was.
absl::StatusOr<Json> OpinionJson(
    const std::shared_ptr<const Game>& game, const State& state,
    std::optional<Move> played,
    const std::shared_ptr<const net::Network>& network);

// What a Replay adds to a GameEntry: the game position by position, with what
// its search thought of each where the record has that.
Json ReplayJson(const engine::GameSession& session,
                const v1::GameRecord& record);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_GAME_JSON_H_
