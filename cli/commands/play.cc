#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>
#include <random>
#include <string>

#include "absl/strings/match.h"
#include "base/status.h"
#include "cli/flags/game_argument.h"
#include "cli/flags/model_argument.h"
#include "cli/flags/network_flags.h"
#include "cli/play_dialogue.h"
#include "cli/subcommand.h"
#include "engine/players/player_spec.h"
#include "engine/registry.h"
#include "games/endgame_tables.h"
#include "games/registry.h"

namespace spar::cli::play_command {
namespace {

constexpr size_t kMaxLineBytes = 4096;

struct Flags {
  std::string model;
  std::string game;
  std::string side = "first";
  int handicap = 0;
  std::optional<int> visits;
  std::optional<double> seconds;
  std::optional<int> ply;
  uint64_t seed = std::random_device()();
  NetworkFlags network;
};

absl::StatusOr<std::shared_ptr<const Game>> GameOf(const Flags& flags,
                                                   const Game& trained_on) {
  std::string name = flags.game.empty() ? trained_on.name() : flags.game;
  const auto with_handicap =
      engine::EngineModuleOf(trained_on).name_with_handicap;
  if (flags.handicap != 0 && with_handicap != nullptr)
    name = with_handicap(name, flags.handicap);
  SPAR_ASSIGN_OR_RETURN(std::shared_ptr<const Game> game, MakeGame(name));
  if (game->family() != trained_on.family())
    return BadInput("the network plays ", trained_on.name(), ", not ", name);
  return game;
}

absl::StatusOr<Turn> SideOf(const std::string& name, const Game& game) {
  if (absl::EqualsIgnoreCase(name, "first")) return Turn::kFirst;
  if (absl::EqualsIgnoreCase(name, "second")) return Turn::kSecond;
  if (game.for_points())
    return BadInput("--side is '", name, "'; give first or second");
  const std::unique_ptr<State> start = game.Start();
  for (const Turn side : {Turn::kFirst, Turn::kSecond}) {
    if (absl::EqualsIgnoreCase(name,
                               start->view().NameSide(*start, side, side)))
      return side;
  }
  return BadInput("--side is '", name, "'; give black, white, first or second");
}

absl::StatusOr<GameStart> StartOf(const std::shared_ptr<const Game>& game,
                                  int handicap, Turn person) {
  if (engine::EngineModuleOf(*game).name_with_handicap != nullptr)
    return GameStart{game};
  const int most = std::ssize(game->Start()->view().Handicaps(*game));
  if (handicap < 0 || handicap > most) {
    return BadInput("--handicap is ", handicap, ", but in ", game->name(),
                    " it must be from 0 to ", most);
  }
  return engine::GameSession::AtHandicap(game, handicap, person);
}

bool TerminalTakesColour() {
  const char* terminal = std::getenv("TERM");
  const char* refusal = std::getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) != 0 && terminal != nullptr &&
         std::string_view(terminal) != "dumb" &&
         (refusal == nullptr || *refusal == '\0');
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  // A read of standard input cannot be woken.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_SUCCESS); });
  engine::Analyst analyst;
  SPAR_ASSIGN_OR_RETURN(
      analyst.limits,
      engine::MakeSearchLimits(flags.visits, flags.seconds, flags.ply));
  SPAR_ASSIGN_OR_RETURN(const engine::ModelAndGame opened,
                        engine::OpenModel(flags.model));
  SPAR_ASSIGN_OR_RETURN(analyst.game, GameOf(flags, *opened.game));
  SPAR_RETURN_IF_ERROR(search::CheckLimitsFit(analyst.limits, *analyst.game));
  SPAR_ASSIGN_OR_RETURN(const Turn person, SideOf(flags.side, *analyst.game));
  SPAR_ASSIGN_OR_RETURN(const GameStart start,
                        StartOf(analyst.game, flags.handicap, person));
  analyst.game = start.game;
  SPAR_ASSIGN_OR_RETURN(
      analyst.network,
      engine::LoadFittestNetwork(opened, *analyst.game, flags.network.backend));
  OpenEndgameTables(*analyst.game, LogLine);

  engine::LineReader in(STDIN_FILENO, kMaxLineBytes);
  return PlayWithPerson({.analyst = analyst,
                         .start = start,
                         .person = person,
                         .threads = flags.network.threads,
                         .seed = flags.seed,
                         .colour = TerminalTakesColour()},
                        in, std::cout);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("MODEL", flags->model, kModelHelp)->required();
  command
      .add_option("--game", flags->game,
                  "The rules, such as go13,komi=0.5 (default: the network's)")
      ->transform(PluginByPath());
  command.add_option("--side", flags->side,
                     "Yours: black, white, first or second (default: first)");
  command.add_option(
      "--handicap", flags->handicap,
      "Black's stones in Go, with a komi of 0.5; the men that the network "
      "lacks in draughts, or has on the bar in backgammon");
  command.add_option(
      "--visits", flags->visits,
      "The network's for a move (default: 800); 1 is the weakest");
  command.add_option("--seconds", flags->seconds, "The most for a move");
  command.add_option(
      "--ply", flags->ply,
      "For backgammon, the rolls to look ahead; 0 is the bare network");
  command
      .add_option(
          "--seed", flags->seed,
          "Fixes the dice and the openings (default: a new one each time)")
      ->check(CLI::Range(int64_t{0}, INT64_MAX).description(""));
  AddNetworkFlags(command, flags->network);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kPlay("play", "Play against a network, in the terminal",
                       Define);

}  // namespace
}  // namespace spar::cli::play_command
