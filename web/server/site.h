#ifndef SPAR_WEB_SERVER_SITE_H_
#define SPAR_WEB_SERVER_SITE_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "learner/storage/run_folder.h"
#include "net/backends/select/load_network.h"
#include "net/model/model.h"
#include "proto/service.pb.h"
#include "web/server/http_server.h"

// The page, and the requests that it makes. page/types.d.ts has their types.

namespace spar::web {

// Called only while a learner has the run locked.
using StatusQuery = std::function<absl::StatusOr<v1::RunStatus>()>;

// For a run, live or finished: its charts, its games and its networks.
absl::StatusOr<Handler> RunSite(const learner::RunFolder& folder,
                                StatusQuery ask,
                                const net::BackendOptions& backend);

// For playing one model at its own game.
absl::StatusOr<Handler> ModelSite(std::string name, const net::Model& model,
                                  std::shared_ptr<const Game> game,
                                  const net::BackendOptions& backend);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_SITE_H_
