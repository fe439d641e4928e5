#ifndef SPAR_WEB_SERVER_RUN_GAMES_H_
#define SPAR_WEB_SERVER_RUN_GAMES_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/session/game_session.h"
#include "proto/record.pb.h"
#include "web/server/run_files.h"

namespace spar::web {

struct RunGame {
  // "self-12" is the run's 12th game of self-play. "gate-7-3-1" is the second
  // game of pair 3 in network 7's match.
  std::string id;
  std::string title;
  engine::GameSession line;
  v1::GameRecord record = {};  // Empty for a game at the gate.
};

// The latest few, the latest first, as GameEntry of web/page/types.d.ts.
absl::StatusOr<Json> ListSelfPlay(const RunFiles& run);
absl::StatusOr<Json> ListGateGames(const RunFiles& run);

absl::StatusOr<RunGame> FindGame(const RunFiles& run, std::string_view id);

// As a GameEntry.
Json EntryOf(const RunGame& game);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_RUN_GAMES_H_
