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
#include "engine/player_spec.h"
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

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  // There is nothing to save, and a read of standard input cannot be woken.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_SUCCESS); });

  SPAR_ASSIGN_OR_RETURN(const SearchLimits limits,
                        MakeSearchLimits(flags.visits, flags.seconds));
  SPAR_ASSIGN_OR_RETURN(const ModelAndGame opened, OpenModel(flags.model));
  SPAR_ASSIGN_OR_RETURN(const go::Rules rules,
                        go::ParseRules(opened.model.game));
  const auto load = [&](const Encoding& board) {
    return LoadNetwork(opened.model, board, flags.network.backend);
  };
  SPAR_ASSIGN_OR_RETURN(const auto engine,
                        GoEngine::Create(rules, load, limits, flags.seed));
  ServeGtp(*engine, SPAR_VERSION, std::cin, std::cout);
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("MODEL", flags->model, kModelHelp)->required();
  command.add_option("--visits", flags->visits,
                     "The most for a move (default: 800, unless --seconds is "
                     "given); 1 is the bare network");
  command.add_option("--seconds", flags->seconds, "The most for a move");
  command
      .add_option("--seed", flags->seed,
                  "Fixes the moves (default: a new one each time)")
      ->check(CLI::Range(int64_t{0}, INT64_MAX).description(""));
  AddNetworkFlags(command, flags->network);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kEngine("engine", "Play through the Go Text Protocol", Define);

}  // namespace
}  // namespace spar
