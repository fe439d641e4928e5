#ifndef SPAR_ENGINE_GNUBG_SERVER_H_
#define SPAR_ENGINE_GNUBG_SERVER_H_

#include <stop_token>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/process/tcp.h"
#include "net/backends/backend.h"
#include "search/searcher.h"

namespace spar::engine {

// An external player for GNU Backgammon. It never doubles, and always takes.
class GnubgServer {
 public:
  GnubgServer(const net::Network& network, search::SearchLimits limits);

  // The answer to a "board:" line: a play, "roll" or "take".
  absl::StatusOr<std::string> Answer(std::string_view line);

  // Answers those who call at a listening socket, until it is stopped: on
  // loopback, only this user. A bad line gets "Error: " and the cause, which
  // `warn` hears too.
  absl::Status Serve(const Socket& listener,
                     absl::FunctionRef<void(std::string_view)> warn,
                     const std::stop_token& stop);

 private:
  search::SearchLimits limits_;
  search::Searcher searcher_;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GNUBG_SERVER_H_
