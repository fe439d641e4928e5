#include "cli/flags/player_argument.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/gnubg/player.h"
#include "engine/gtp/player.h"
#include "engine/players/alpha_beta_player.h"
#include "engine/players/network_player.h"
#include "engine/players/player_spec.h"
#include "engine/players/random_player.h"

namespace spar {
namespace {

absl::StatusOr<std::unique_ptr<Player>> FromModel(
    const std::string& name, const PlayerSpec& spec,
    const std::shared_ptr<const Game>& game, const PlayerOptions& options) {
  SPAR_ASSIGN_OR_RETURN(const ModelAndGame opened, OpenModel(spec.source));
  if (opened.game->family() != game->family()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "its network plays ", opened.model.game, ", not ", game->name()));
  }
  SPAR_RETURN_IF_ERROR(CheckLimitsFit(spec.limits, *game));
  SPAR_ASSIGN_OR_RETURN(auto network,
                        LoadNetworkFor(opened.model, *game, options.backend));
  if (options.meter != nullptr) network = options.meter->Watch(network);
  SearchLimits limits = spec.limits;
  if (options.clocked && !spec.limits_given)
    limits.visits = PlayerSpec::kMaxVisits;
  return NewNetworkPlayer(name, game, std::move(network), limits);
}

absl::StatusOr<std::unique_ptr<Player>> FromArgument(
    const std::string& argument, const std::shared_ptr<const Game>& game,
    const PlayerOptions& options) {
  SPAR_ASSIGN_OR_RETURN(const PlayerSpec spec, ParsePlayerSpec(argument));
  if (spec.kind == PlayerSpec::Kind::kRandom) return NewRandomPlayer(*game);
  if (spec.kind == PlayerSpec::Kind::kGtp)
    return NewGtpPlayer(argument, *game, spec.source, options.engine_timeout);
  if (spec.kind == PlayerSpec::Kind::kHub) {
    return NewHubPlayer(argument, *game, spec.source, options.hub_level,
                        options.engine_timeout);
  }
  if (spec.kind == PlayerSpec::Kind::kGnubg)
    return NewGnubgPlayer(argument, *game, spec.depth, options.engine_timeout);
  if (spec.kind == PlayerSpec::Kind::kAlphaBeta)
    return NewAlphaBetaPlayer(argument, *game, spec.depth);
  return FromModel(argument, spec, game, options);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Player>> MakePlayer(
    const std::string& argument, const std::shared_ptr<const Game>& game,
    const PlayerOptions& options) {
  auto player = FromArgument(argument, game, options);
  if (player.ok()) return player;
  std::string message =
      absl::StrCat("player '", argument, "': ", player.status().message());
  if (absl::IsNotFound(player.status()))
    absl::StrAppend(&message, "; a player is ", kPlayerForms);
  return absl::Status(player.status().code(), message);
}

}  // namespace spar
