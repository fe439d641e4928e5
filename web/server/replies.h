#ifndef SPAR_WEB_SERVER_REPLIES_H_
#define SPAR_WEB_SERVER_REPLIES_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "web/server/http_server.h"
#include "web/server/json.h"

// What every site needs to answer a request.

namespace spar::web {

// Empty if the request has none of that name.
std::string Parameter(const Request& request, const std::string& name);

absl::StatusOr<Response> JsonReply(const absl::StatusOr<Json>& json);

// One of the files that are built into the binary. No other can be named.
absl::StatusOr<Response> AssetReply(std::string_view path);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_REPLIES_H_
