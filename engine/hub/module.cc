#include "engine/hub/module.h"

#include <unistd.h>

#include <iostream>

#include "base/status.h"
#include "engine/dxp/player.h"
#include "engine/hub/player.h"
#include "engine/hub/server.h"
#include "engine/players/baselines.h"
#include "games/draughts/alpha_beta.h"
#include "games/draughts/draughts.h"

namespace spar::engine {
namespace {

absl::Status SpeakHub(const ServerSetup& setup) {
  SPAR_ASSIGN_OR_RETURN(const auto network, setup.load(*setup.game));
  HubOptions options = {
      .version = SPAR_VERSION,
      .time = setup.limits.time,
      .search = {.threads = setup.threads, .seed = setup.seed}};
  if (setup.visits_given) options.visits = setup.limits.visits;
  return HubServer(setup.game, *network, options, std::cout)
      .Serve(STDIN_FILENO);
}

absl::StatusOr<std::unique_ptr<Player>> NewAlphaBetaPlayer(
    const PlayerSetup& setup) {
  if (draughts::RulesOf(setup.game) == nullptr)
    return BadInput("it plays draughts, not ", setup.game.name());
  return NewInstantPlayer(
      setup.name, [depth = setup.spec.depth](const State& state, Random& random,
                                             const std::stop_token& stop) {
        return draughts::AlphaBetaMove(
            static_cast<const draughts::Position&>(state), depth, random, stop);
      });
}

}  // namespace

EngineModule DraughtsEngineModule() {
  const auto new_hub_player = [](const PlayerSetup& setup) {
    return NewHubPlayer(setup.name, setup.game, setup.spec.source, setup.level,
                        setup.timeout);
  };
  return {
      .families = draughts::Module().families,
      .title = "draughts",
      .serve = SpeakHub,
      .players = {
          {.name = "hub",
           .id = 3,
           .make = new_hub_player,
           .takes_command = true},
          {.name = "dxp", .id = 6, .make = NewDxpPlayer, .takes_command = true},
          {.name = "alphabeta",
           .id = 4,
           .make = NewAlphaBetaPlayer,
           .depth = {.option = "depth", .least = 1, .usual = 6, .most = 20}}}};
}

}  // namespace spar::engine
