#ifndef SPAR_WEB_SERVER_REPLIES_H_
#define SPAR_WEB_SERVER_REPLIES_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "web/boards/game_line.h"
#include "web/server/http_server.h"

namespace spar::web {

absl::StatusOr<Response> JsonReply(const absl::StatusOr<Json>& json);

// The game in its own format, as a download. `name` is ours, not a user's.
Response RecordReply(const GameLine& line, std::string_view name);

// One of the files that are built into the binary. No other can be named.
absl::StatusOr<Response> AssetReply(std::string_view path);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_REPLIES_H_
