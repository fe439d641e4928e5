#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <variant>

#include "absl/functional/overload.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "cli/flags/model_argument.h"
#include "cli/flags/network_flags.h"
#include "cli/subcommand.h"
#include "engine/players/player_spec.h"
#include "engine/registry.h"
#include "games/endgame_tables.h"

namespace spar::cli::engine_command {
namespace {

struct Flags {
  std::string model;
  std::optional<int> visits;
  std::optional<double> seconds;
  std::optional<int> ply;
  uint64_t seed = std::random_device()();
  NetworkFlags network;
  std::map<std::string, engine::ServerFlag::Value> of_protocols;
};

// Unlike CLI::Range, it refuses "nan".
CLI::Validator NumberWithin(double least, double most) {
  const auto check = [=](const std::string& text) -> std::string {
    double number = 0;
    if (absl::SimpleAtod(text, &number) && number >= least && number <= most)
      return "";
    return absl::StrCat("'", text, "' is not a number from ", least, " to ",
                        most);
  };
  return {check, ""};
}

CLI::Option* AddProtocolFlag(CLI::App& command, const engine::ServerFlag& flag,
                             engine::ServerFlag::Value& value) {
  value = flag.usual;
  CLI::Option* option = std::visit(
      absl::Overload{
          [&](bool& on) { return command.add_flag(flag.name, on, flag.help); },
          [&](auto& other) {
            return command.add_option(flag.name, other, flag.help);
          }},
      value);
  if (flag.most > flag.least)
    option->check(NumberWithin(flag.least, flag.most));
  return flag.placeholder.empty() ? option
                                  : option->type_name(flag.placeholder);
}

absl::Status CheckFlagsFit(const CLI::App& command, const Game& game) {
  for (const engine::EngineModule& module : engine::EngineModules()) {
    if (&module == &engine::EngineModuleOf(game)) continue;
    for (const engine::ServerFlag& flag : module.flags) {
      if (command.count(flag.name) == 0) continue;
      return BadInput(flag.name, " is for ", module.title,
                      ", and this network plays ", game.name());
    }
  }
  return absl::OkStatus();
}

absl::Status Run(const CLI::App& command, const Flags& flags,
                 const std::stop_token& stop) {
  // There is nothing to save, and a read of standard input cannot be woken.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_SUCCESS); });

  SPAR_ASSIGN_OR_RETURN(
      const search::SearchLimits limits,
      engine::MakeSearchLimits(flags.visits, flags.seconds, flags.ply));
  SPAR_ASSIGN_OR_RETURN(const engine::ModelAndGame opened,
                        engine::OpenModel(flags.model));
  SPAR_RETURN_IF_ERROR(search::CheckLimitsFit(limits, *opened.game));
  SPAR_RETURN_IF_ERROR(CheckFlagsFit(command, *opened.game));
  OpenEndgameTables(*opened.game, LogLine);
  const auto load = [&](const Game& game) {
    return engine::LoadFittestNetwork(opened, game, flags.network.backend);
  };
  return engine::ServeEngine({.game = opened.game,
                              .load = load,
                              .limits = limits,
                              .visits_given = flags.visits || flags.ply,
                              .threads = flags.network.threads,
                              .seed = flags.seed,
                              .flags = flags.of_protocols,
                              .log = LogLine,
                              .stop = stop});
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("MODEL", flags->model, kModelHelp)->required();
  command.add_option("--visits", flags->visits,
                     "The most for a move (default: 800, unless --seconds, "
                     "a clock or a Hub level is given); 1 is the bare network");
  command.add_option("--seconds", flags->seconds, "The most for a move");
  command.add_option(
      "--ply", flags->ply,
      "For backgammon, the rolls to look ahead; 0 is the bare network");
  command
      .add_option("--seed", flags->seed,
                  "Fixes the moves (default: a new one each time)")
      ->check(CLI::Range(int64_t{0}, INT64_MAX).description(""));
  AddNetworkFlags(command, flags->network);
  for (const engine::EngineModule& module : engine::EngineModules()) {
    for (const engine::ServerFlag& flag : module.flags) {
      AddProtocolFlag(command, flag, flags->of_protocols[flag.name])
          ->group(absl::StrCat("For ", module.title));
    }
  }
  return [flags, &command](const std::stop_token& stop) {
    // Only a search on one thread can be repeated.
    if (command.count("--seed") > 0 && command.count("--threads") == 0)
      flags->network.threads = 1;
    return Run(command, *flags, stop);
  };
}

const Subcommand kEngine("engine",
                         "Play through GTP or Hub, or for GNU Backgammon",
                         Define);

}  // namespace
}  // namespace spar::cli::engine_command
