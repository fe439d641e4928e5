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

// An external player for GNU Backgammon.
class GnubgServer {
 public:
  // What the lines of one connection have shown.
  struct Session {
    // A board does not say so, but a cube decision or a turned cube does.
    bool has_cube = false;
  };

  // Nor does a board say whether the Jacoby rule is in use.
  GnubgServer(const net::Network& network, search::SearchLimits limits,
              bool jacoby = false);

  // The answer to a "board:" line: a play, "roll" or "double", or "take" or
  // "drop".
  absl::StatusOr<std::string> Answer(std::string_view line, Session& session);

  // Answers those who call at a listening socket, until it is stopped: on
  // loopback, only this user. A bad line gets "Error: " and the cause, which
  // `warn` hears too.
  absl::Status Serve(const Socket& listener,
                     absl::FunctionRef<void(std::string_view)> warn,
                     const std::stop_token& stop);

 private:
  search::SearchLimits limits_;
  bool jacoby_;
  search::Searcher searcher_;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GNUBG_SERVER_H_
