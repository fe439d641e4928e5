#include "cli/flags/worker_flags.h"

#include <memory>
#include <utility>

#include "base/status.h"
#include "cli/flags/model_argument.h"
#include "cli/flags/player_argument.h"
#include "cli/flags/role_flags.h"
#include "configs/anchor_name.h"
#include "engine/players/player_spec.h"
#include "engine/registry.h"

namespace spar::cli {
namespace {

constexpr absl::Duration kAnchorTimeout = absl::Minutes(1);  // For each reply.

absl::Status AddAnchor(const std::string& argument,
                       const net::BackendOptions& backend,
                       evaluator::OwnAnchors& anchors) {
  const size_t equals = argument.find('=');
  const std::string name = argument.substr(0, equals);
  const std::string player =
      equals == std::string::npos ? name : argument.substr(equals + 1);
  if (configs::IsBuiltInAnchor(name) || configs::IsBuiltInAnchor(argument)) {
    return BadInput(
        "that anchor is built in, and only needs a place in rating.anchors");
  }
  if (!configs::CheckAnchorName(name).ok() || player.empty()) {
    return BadInput(
        "expected NAME=PLAYER, with a short name of letters, digits, - and _");
  }
  if (anchors.contains(name)) return BadInput("that name is given twice");
  SPAR_RETURN_IF_ERROR(engine::ParsePlayerSpec(player).status());
  anchors[name] = [player, backend](const std::shared_ptr<const Game>& game) {
    return MakeAnchor(player, game, backend);
  };
  return absl::OkStatus();
}

}  // namespace

void AddWorkerFlags(CLI::App& command, WorkerFlags& flags) {
  command
      .add_option("--learner", flags.learner,
                  "HOST:PORT, or @FILE for a file that holds that")
      ->required();
  AddCredentialsFlag(command, flags.credentials);
  AddHealthFlag(command, flags.health);
  AddMetricsFlag(command, flags.metrics);
}

void AddAnchorFlag(CLI::App& command, std::vector<std::string>& arguments) {
  command
      .add_option("--anchor", arguments,
                  "Rate the run against this player, as in "
                  "'gnugo=gtp:gnugo --mode gtp'")
      ->type_name("NAME=PLAYER")
      ->allow_extra_args(false);
}

absl::StatusOr<evaluator::Anchor> MakeAnchor(
    const std::string& argument, const std::shared_ptr<const Game>& game,
    const net::BackendOptions& backend) {
  const PlayerOptions options = {.backend = backend,
                                 .engine_timeout = kAnchorTimeout};
  evaluator::Anchor anchor;
  SPAR_ASSIGN_OR_RETURN(anchor.player, MakePlayer(argument, game, options));
  if (anchor.player->single_bot())
    return BadInput("it serves one match, and an anchor must play many");
  SPAR_ASSIGN_OR_RETURN(const engine::PlayerSpec spec,
                        engine::ParsePlayerSpec(argument));
  SPAR_ASSIGN_OR_RETURN(const std::string loaded, IdentityOfPlayer(spec));
  // A network is read once, but an engine is started again and again.
  anchor.identity = [spec, loaded] {
    return spec.kind == nullptr ? loaded
                                : IdentityOfPlayer(spec).value_or(loaded);
  };
  const auto new_judge = engine::EngineModuleOf(*game).new_adjudicator;
  if (!anchor.player->needs_adjudicator() || new_judge == nullptr)
    return anchor;
  const auto shipped = engine::LoadShippedModel(*game);
  if (absl::IsNotFound(shipped.status())) return anchor;
  SPAR_RETURN_IF_ERROR(shipped.status());
  SPAR_ASSIGN_OR_RETURN(
      auto network, engine::LoadNetworkFor(*shipped, *game, options.backend));
  anchor.judge = new_judge(game, std::move(network));
  return anchor;
}

absl::StatusOr<evaluator::OwnAnchors> ParseAnchors(
    const std::vector<std::string>& arguments,
    const net::BackendOptions& backend) {
  evaluator::OwnAnchors anchors;
  for (const std::string& argument : arguments) {
    if (const auto status = AddAnchor(argument, backend, anchors);
        !status.ok()) {
      return BadInput("--anchor ", argument, ": ", status.message());
    }
  }
  return anchors;
}

}  // namespace spar::cli
