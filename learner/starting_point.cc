#include "learner/starting_point.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "games/registry.h"
#include "learner/checkpoint.h"
#include "learner/ledger.h"
#include "learner/memory_check.h"
#include "learner/run_config.h"
#include "net/adapt.h"
#include "net/model_file.h"

namespace spar {
namespace {

// The model in the file, on this game's board.
absl::StatusOr<Model> Transfer(const Path& path, const Game& game) {
  SPAR_ASSIGN_OR_RETURN(Model model, LoadModel(path));
  const auto origin = MakeGame(model.game);
  if (origin.ok() && (*origin)->encoding() == model.encoding)
    model = AdaptModel(std::move(model), game.encoding(), game.points_input());
  model.encoding.height = game.encoding().height;
  model.encoding.width = game.encoding().width;
  if (!origin.ok() || (*origin)->family() != game.family() ||
      model.encoding != game.encoding()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--from ", path.string(), ": this network for ", model.game,
        " does not have the inputs and outputs that ", game.name(), " needs"));
  }
  model.game = game.name();
  model.probes = {};
  return model;
}

absl::StatusOr<Model> FirstModel(const LearnerOptions& options,
                                 const v1::Config& config, const Game& game,
                                 uint64_t seed) {
  if (options.from) return Transfer(*options.from, game);
  Random random(seed);
  return NewModel(game.name(), game.encoding(),
                  ArchitectureOf(config.networks(0)), random);
}

}  // namespace

absl::StatusOr<std::vector<Candidate>> StoredCandidates(
    const RunFolder& folder) {
  std::error_code error;
  if (!std::filesystem::exists(folder.ledger(), error)) {
    return std::vector<Candidate>();
  }
  SPAR_ASSIGN_OR_RETURN(
      const auto ledger,
      Ledger::Open(folder.ledger(), Database::IfMissing::kCreate));
  return ledger->Candidates();
}

absl::StatusOr<v1::Checkpoint> LastSavedPoint(const RunFolder& folder,
                                              const v1::Config& config,
                                              const Candidate& last) {
  SPAR_ASSIGN_OR_RETURN(auto saved, ReadCheckpoint(folder.checkpoint()));
  if (saved) return *std::move(saved);
  SPAR_ASSIGN_OR_RETURN(const Model model,
                        LoadModel(folder.model(last.number)));
  v1::Checkpoint point;
  point.set_model(SerializeModel(model));
  point.mutable_progress()->set_steps(last.stored_at.steps);
  point.mutable_progress()->set_samples(last.stored_at.steps *
                                        config.training().batch_size());
  return point;
}

absl::StatusOr<v1::Checkpoint> FindStartingPoint(const LearnerOptions& options,
                                                 const v1::Config& config,
                                                 const Game& game,
                                                 uint64_t seed) {
  const RunFolder folder{options.dir};
  std::vector<Candidate> stored;
  if (folder.HoldsRun()) {
    SPAR_ASSIGN_OR_RETURN(stored, StoredCandidates(folder));
  }
  v1::Checkpoint start;
  if (stored.empty()) {
    std::error_code error;
    if (std::filesystem::exists(folder.checkpoint(), error) ||
        std::filesystem::exists(folder.model(1), error)) {
      return absl::FailedPreconditionError(absl::StrCat(
          folder.ledger().string(),
          " is missing or empty; restore it, or start a new run with --from"));
    }
    SPAR_ASSIGN_OR_RETURN(const Model model,
                          FirstModel(options, config, game, seed));
    SPAR_RETURN_IF_ERROR(
        CheckNetworkFits(config, model.architecture, options.resources));
    start.set_model(SerializeModel(model));
    return start;
  }

  if (options.from) options.notify("--from is ignored, as the run has begun");
  const Candidate& last = stored.back();
  SPAR_ASSIGN_OR_RETURN(start, LastSavedPoint(folder, config, last));
  SPAR_ASSIGN_OR_RETURN(const Model resumed, ParseModel(start.model()));
  if (resumed.encoding != game.encoding()) {
    return absl::FailedPreconditionError(absl::StrCat(
        folder.dir.string(),
        " was trained on other input features than this Spar has for ",
        game.name()));
  }
  SPAR_RETURN_IF_ERROR(
      CheckNetworkFits(config, resumed.architecture, options.resources));
  start.set_seconds(std::max(start.seconds(), last.stored_at.seconds));
  return start;
}

}  // namespace spar
