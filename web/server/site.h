#ifndef SPAR_WEB_SERVER_SITE_H_
#define SPAR_WEB_SERVER_SITE_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "learner/storage/run_folder.h"
#include "net/backends/select/load_network.h"
#include "net/model/model.h"
#include "proto/service.pb.h"
#include "web/server/http_server.h"
#include "web/server/run_summary.h"

// The page, and the requests that it makes. page/types.d.ts has their types.

namespace spar::web {

// What the pages that are open are told when the server ends.
struct Closing {
  std::string reopen;  // The command that serves the same again.
  // If the run ends with the server: its last status, and any error.
  std::optional<v1::RunStatus> run = std::nullopt;
  absl::Status outcome = absl::OkStatus();
};

// Thread-safe.
class Site {
 public:
  virtual ~Site() = default;

  virtual absl::StatusOr<Response> Answer(const Request& request) = 0;
  // Waits, for a few seconds at most, until the open pages have heard.
  virtual void Close(const Closing& closing) = 0;
};

// For a run, live or finished: its charts, its games and its networks.
absl::StatusOr<std::shared_ptr<Site>> RunSite(
    const learner::RunFolder& folder, StatusQuery ask,
    const net::BackendOptions& backend);

// For playing one model at its own game.
absl::StatusOr<std::shared_ptr<Site>> ModelSite(
    std::string name, const net::Model& model, std::shared_ptr<const Game> game,
    const net::BackendOptions& backend);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_SITE_H_
