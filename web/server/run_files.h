#ifndef SPAR_WEB_SERVER_RUN_FILES_H_
#define SPAR_WEB_SERVER_RUN_FILES_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_folder.h"
#include "net/model/model.h"
#include "web/server/json.h"

namespace spar::web {

// A run folder, for reading only. A learner may be writing it.
struct RunFiles {
  static absl::StatusOr<RunFiles> Open(const learner::RunFolder& folder);

  // Refuses if another run has taken this one's place.
  absl::StatusOr<std::unique_ptr<learner::RunDatabase>> OpenDatabase() const;

  absl::StatusOr<int64_t> BestNetwork() const;
  // Those whose files are left, the latest first.
  absl::StatusOr<Json> ListNetworks() const;
  absl::StatusOr<net::Model> LoadNetwork(int64_t number) const;

  learner::RunFolder folder;
  std::shared_ptr<const Game> game = nullptr;
  std::string id = {};
};

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_RUN_FILES_H_
