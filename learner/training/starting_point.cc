#include "learner/training/starting_point.h"

#include <algorithm>
#include <ranges>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "games/registry.h"
#include "learner/storage/checkpoint.h"
#include "learner/storage/fork.h"
#include "learner/storage/provenance.h"
#include "learner/training/memory_check.h"
#include "net/model/adapt.h"
#include "net/model/model_file.h"

namespace spar::learner {
namespace {

// The model in the file, on this game's board.
absl::StatusOr<net::Model> Transfer(const Path& path, const Game& game) {
  SPAR_ASSIGN_OR_RETURN(net::Model model, net::LoadModel(path));
  const auto origin = MakeGame(model.game);
  if (!origin.ok())
    return BadInput("--from ", path.string(), ": ", origin.status().message());
  if ((*origin)->encoding() == model.encoding)
    model =
        net::AdaptModel(std::move(model), game.encoding(), game.points_input());
  model.encoding.height = game.encoding().height;
  model.encoding.width = game.encoding().width;
  if ((*origin)->family() != game.family() ||
      model.encoding != game.encoding()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--from ", path.string(), ": this network for ", model.game,
        " does not have the inputs and outputs that ", game.name(), " needs"));
  }
  model.game = game.trained_as();
  model.probes = {};
  return model;
}

absl::StatusOr<net::Model> FirstModel(const LearnerOptions& options,
                                      const v1::Config& config,
                                      const Game& game, uint64_t seed) {
  if (options.from) {
    SPAR_ASSIGN_OR_RETURN(net::Model model, Transfer(*options.from, game));
    // The settings that suit one kind would train the other badly.
    if (model.architecture.nnue == config.networks(0).nnue()) return model;
    return BadInput(
        "--from ", options.from->string(), ": ",
        model.architecture.nnue
            ? absl::StrCat("this is an NNUE, and the config's network is not; "
                           "use the config ",
                           game.family())
            : absl::StrCat("this is a residual network, and the config's is an "
                           "NNUE; use the config.txtpb of its run, or ",
                           game.family(), "-gpu"));
  }
  Random random(seed);
  net::Model model =
      net::NewModel(game.trained_as(), game.encoding(),
                    configs::ArchitectureOf(config.networks(0)), random);
  // Searches heed the score, which would stay noise if it is never trained.
  if (game.encoding().has_score &&
      config.training().loss_weights().score() == 0)
    std::ranges::fill(model.tensors.at("value.score").values, 0);
  return model;
}

Provenance ProvenanceOf(const net::Model& model) {
  return ParseProvenance(model.origin).value_or(Provenance{});
}

absl::Status CheckForkHasRoom(const LearnerOptions& options,
                              const v1::Checkpoint& point) {
  SPAR_ASSIGN_OR_RETURN(const RunCounters at,
                        CountersAtFork({*options.fork}, point));
  const RunLimits& limits = options.limits;
  if (at.games < limits.games && at.flops < limits.flops &&
      at.steps < limits.steps)
    return absl::OkStatus();
  return BadInput("a fork counts on from the ", at.games, " games, ", at.steps,
                  " steps and ", at.flops, " flops of ", options.fork->string(),
                  "; give it a higher limit");
}

}  // namespace

absl::StatusOr<v1::Checkpoint> LastSavedPoint(const RunFolder& folder,
                                              const v1::Config& config,
                                              std::span<const Candidate> stored,
                                              const Notify& notify) {
  auto saved = ReadCheckpoint(folder.checkpoint());
  if (absl::IsDataLoss(saved.status())) {
    notify(absl::StrCat(saved.status().message(),
                        "; going on from the last stored network"));
    saved = std::nullopt;
  }
  SPAR_RETURN_IF_ERROR(saved.status());
  if (*saved) return **std::move(saved);
  absl::StatusOr<net::Model> model;
  for (const Candidate& candidate : std::views::reverse(stored)) {
    model = net::LoadModel(folder.model(candidate.number));
    if (model.ok()) break;
  }
  SPAR_RETURN_IF_ERROR(model.status());
  const int64_t steps = stored.back().stored_at.steps;
  v1::Checkpoint point;
  point.set_model(net::SerializeModel(*model));
  v1::TrainingProgress& progress = *point.mutable_progress();
  progress.set_steps(steps);
  progress.set_earlier_batches(
      std::max<int64_t>(ProvenanceOf(*model).batches - steps, 0));
  progress.set_samples(steps * config.training().batch_size());
  progress.set_flops(
      static_cast<double>(progress.samples()) * net::kEvaluationsPerSample *
      net::EvaluationFlops(model->architecture, model->encoding));
  return point;
}

absl::StatusOr<v1::Checkpoint> FindStartingPoint(
    const LearnerOptions& options, const v1::Config& config, const Game& game,
    std::span<const Candidate> stored, uint64_t seed) {
  const RunFolder folder{options.dir};
  v1::Checkpoint start;
  if (stored.empty()) {
    if (std::error_code error;
        folder.HoldsRun() &&
        std::filesystem::exists(folder.checkpoint(), error)) {
      return absl::FailedPreconditionError(
          absl::StrCat(folder.dir.string(),
                       " has lost its database and models/; restore either, "
                       "or start a new run with --from"));
    }
    if (options.fork) {
      SPAR_ASSIGN_OR_RETURN(start, ForkPoint({*options.fork}));
      SPAR_RETURN_IF_ERROR(CheckForkHasRoom(options, start));
      options.notify(
          absl::StrCat("the fork starts from the checkpoint of step ",
                       start.progress().steps()));
    } else {
      SPAR_ASSIGN_OR_RETURN(const net::Model model,
                            FirstModel(options, config, game, seed));
      SPAR_RETURN_IF_ERROR(
          CheckNetworkFits(config, model.architecture, options.resources));
      start.set_model(net::SerializeModel(model));
      // A young run's rate would undo much of what an old network has learnt.
      start.mutable_progress()->set_earlier_batches(
          ProvenanceOf(model).batches);
      return start;
    }
  } else {
    if (options.from) options.notify("--from is ignored, as the run has begun");
    SPAR_ASSIGN_OR_RETURN(
        start, LastSavedPoint(folder, config, stored, options.notify));
    start.set_seconds(
        std::max(start.seconds(), stored.back().stored_at.seconds));
  }

  SPAR_ASSIGN_OR_RETURN(const net::Model resumed,
                        net::ParseModel(start.model()));
  if (resumed.encoding != game.encoding()) {
    return absl::FailedPreconditionError(absl::StrCat(
        (stored.empty() ? *options.fork : folder.dir).string(),
        " was trained on other input features than this Spar has for ",
        game.name()));
  }
  SPAR_RETURN_IF_ERROR(
      CheckNetworkFits(config, resumed.architecture, options.resources));
  return start;
}

}  // namespace spar::learner
