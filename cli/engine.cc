#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>
#include <random>
#include <string>

#include "base/status_macros.h"
#include "cli/model_argument.h"
#include "cli/network_flags.h"
#include "cli/player_argument.h"
#include "cli/subcommand.h"
#include "engine/gtp_server.h"
#include "engine/hub_server.h"
#include "engine/player_spec.h"
#include "games/draughts/draughts.h"
#include "games/go/rules.h"

namespace spar {
namespace {

struct Flags {
  std::string model;
  std::optional<int> visits;
  std::optional<double> seconds;
  uint64_t seed = std::random_device()();
  NetworkFlags network;
};

absl::Status SpeakGtp(const Flags& flags, const SearchLimits& limits,
                      const Model& model) {
  SPAR_ASSIGN_OR_RETURN(const go::Rules rules, go::ParseRules(model.game));
  const auto load = [&](const Encoding& board) {
    return LoadNetwork(model, board, flags.network.backend);
  };
  SPAR_ASSIGN_OR_RETURN(const auto engine,
                        GoEngine::Create(rules, load, limits, flags.seed));
  ServeGtp(*engine, SPAR_VERSION, std::cin, std::cout);
  return absl::OkStatus();
}

absl::Status SpeakHub(const Flags& flags, const SearchLimits& limits,
                      const ModelAndGame& opened) {
  SPAR_ASSIGN_OR_RETURN(const auto network,
                        LoadNetwork(opened.model, opened.game->encoding(),
                                    flags.network.backend));
  const HubOptions options = {.version = SPAR_VERSION,
                              .visits = flags.visits,
                              .time = limits.time,
                              .seed = flags.seed};
  return HubServer(opened.game, *network, options, std::cout)
      .Serve(STDIN_FILENO);
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  // There is nothing to save, and a read of standard input cannot be woken.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_SUCCESS); });

  SPAR_ASSIGN_OR_RETURN(const SearchLimits limits,
                        MakeSearchLimits(flags.visits, flags.seconds));
  SPAR_ASSIGN_OR_RETURN(const ModelAndGame opened, OpenModel(flags.model));
  if (draughts::RulesOf(*opened.game) != nullptr)
    return SpeakHub(flags, limits, opened);
  return SpeakGtp(flags, limits, opened.model);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("MODEL", flags->model, kModelHelp)->required();
  command.add_option("--visits", flags->visits,
                     "The most for a move (default: 800, unless --seconds or "
                     "a Hub level is given); 1 is the bare network");
  command.add_option("--seconds", flags->seconds, "The most for a move");
  command
      .add_option("--seed", flags->seed,
                  "Fixes the moves (default: a new one each time)")
      ->check(CLI::Range(int64_t{0}, INT64_MAX).description(""));
  AddNetworkFlags(command, flags->network);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kEngine("engine",
                         "Play Go through GTP, or draughts through Hub",
                         Define);

}  // namespace
}  // namespace spar
