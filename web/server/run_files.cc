#include "web/server/run_files.h"

#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "games/registry.h"
#include "net/model/model_file.h"

namespace spar::web {
namespace {

bool IsStored(const learner::RunFolder& folder, int64_t network) {
  std::error_code error;
  return std::filesystem::exists(folder.model(network), error);
}

}  // namespace

absl::StatusOr<RunFiles> RunFiles::Open(const learner::RunFolder& folder) {
  if (!folder.HoldsRun())
    return absl::NotFoundError(folder.dir.string() + " is not a run folder");
  RunFiles run = {folder};
  SPAR_ASSIGN_OR_RETURN(const v1::Config config,
                        configs::StoredConfig(folder.config()));
  SPAR_ASSIGN_OR_RETURN(run.game, MakeGame(config.game()));
  SPAR_ASSIGN_OR_RETURN(const auto database,
                        learner::RunDatabase::Read(folder));
  run.id = database->run_id();
  return run;
}

absl::StatusOr<std::unique_ptr<learner::RunDatabase>> RunFiles::OpenDatabase()
    const {
  SPAR_ASSIGN_OR_RETURN(auto database, learner::RunDatabase::Read(folder));
  if (database->run_id() == id) return database;
  return absl::FailedPreconditionError(
      folder.dir.string() + " now holds another run; serve it again");
}

absl::StatusOr<int64_t> RunFiles::BestNetwork() const {
  SPAR_ASSIGN_OR_RETURN(const auto database, OpenDatabase());
  SPAR_ASSIGN_OR_RETURN(const auto candidates, database->Candidates());
  return learner::BestNumber(candidates);
}

absl::StatusOr<Json> RunFiles::ListNetworks() const {
  SPAR_ASSIGN_OR_RETURN(const auto database, OpenDatabase());
  Json networks = Json::array();
  SPAR_RETURN_IF_ERROR(database->Query(
      R"(SELECT number, games, verdict
         FROM models LEFT JOIN matches ON candidate = number
         ORDER BY number DESC)",
      {}, [&](const learner::Sqlite::Row& row) {
        if (!IsStored(folder, row.Integer(0))) return;
        networks.push_back({{"number", row.Integer(0)},
                            {"games", row.Integer(1)},
                            {"verdict", row.Text(2)}});
      }));
  return networks;
}

absl::StatusOr<net::Model> RunFiles::LoadNetwork(int64_t number) const {
  if (!IsStored(folder, number))
    return absl::NotFoundError(absl::StrCat("the run has no network ", number));
  SPAR_ASSIGN_OR_RETURN(net::Model model, net::LoadModel(folder.model(number)));
  if (model.encoding == game->encoding()) return model;
  return absl::FailedPreconditionError(absl::StrCat(
      "network ", number, " does not have the inputs of ", game->name()));
}

}  // namespace spar::web
