#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>
#include <random>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "cli/flags/gtp_flags.h"
#include "cli/flags/model_argument.h"
#include "cli/flags/network_flags.h"
#include "cli/subcommand.h"
#include "engine/gnubg/server.h"
#include "engine/gtp/server.h"
#include "engine/hub/server.h"
#include "engine/players/player_spec.h"

namespace spar::cli::engine_command {
namespace {

struct Flags {
  std::string model;
  std::optional<int> visits;
  std::optional<double> seconds;
  std::optional<int> ply;
  std::string listen;
  bool insecure = false;
  uint64_t seed = std::random_device()();
  NetworkFlags network;
  GtpFlags gtp;
};

absl::Status SpeakGtp(const Flags& flags, const search::SearchLimits& limits,
                      const engine::ModelAndGame& opened) {
  SPAR_ASSIGN_OR_RETURN(const engine::GoGame first,
                        FirstGame(flags.gtp, *opened.game));
  const auto load = [&](const Game& game) {
    return engine::LoadFittestNetwork(opened, game, flags.network.backend);
  };
  engine::GoEngineOptions options = flags.gtp.engine;
  options.limits = limits;
  options.clock_lifts_visits = !flags.visits && !flags.ply;
  options.search.threads = flags.network.threads;
  options.search.seed = flags.seed;
  SPAR_ASSIGN_OR_RETURN(const auto engine,
                        engine::GoEngine::Create(first, load, options));
  engine::GtpOptions server = flags.gtp.server;
  server.warn = [](std::string_view cause) {
    LogLine(absl::StrCat("error: ", cause));
  };
  engine::ServeGtp(*engine, server, STDIN_FILENO, std::cout);
  return absl::OkStatus();
}

absl::Status SpeakHub(const Flags& flags, const search::SearchLimits& limits,
                      const engine::ModelAndGame& opened) {
  SPAR_ASSIGN_OR_RETURN(const auto network,
                        net::LoadNetwork(opened.model, opened.game->encoding(),
                                         flags.network.backend));
  const engine::HubOptions options = {
      .version = SPAR_VERSION,
      .visits = flags.ply == 0 ? 1 : flags.visits,
      .time = limits.time,
      .search = {.threads = flags.network.threads, .seed = flags.seed}};
  return engine::HubServer(opened.game, *network, options, std::cout)
      .Serve(STDIN_FILENO);
}

bool IsPort(std::string_view text) {
  int port = 0;
  return text.find_first_not_of("0123456789") == std::string_view::npos &&
         absl::SimpleAtoi(text, &port) && port <= UINT16_MAX;
}

// Nobody can call until it listens.
absl::StatusOr<Socket> BindPort(const Flags& flags) {
  if (flags.listen.empty()) {
    return BadInput(
        "GNU Backgammon calls its external player on a port; add one, as in "
        "--listen 4321");
  }
  const std::string address =
      IsPort(flags.listen) ? "127.0.0.1:" + flags.listen : flags.listen;
  const size_t colon = address.rfind(':');
  if (colon == std::string::npos || !IsPort(address.substr(colon + 1))) {
    return BadInput("--listen ", address,
                    ": write PORT or HOST:PORT, such as 127.0.0.1:4321");
  }
  SPAR_ASSIGN_OR_RETURN(Socket socket, Socket::Bind(address));
  if (flags.insecure || socket.address().starts_with("127.")) return socket;
  return BadInput("--listen ", address,
                  " is open to other machines, and this protocol neither "
                  "encrypts nor checks who calls; add --insecure if you trust "
                  "the network");
}

absl::Status ServeGnubg(const Flags& flags, const search::SearchLimits& limits,
                        const engine::ModelAndGame& opened,
                        const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(const Socket listener, BindPort(flags));
  SPAR_RETURN_IF_ERROR(listener.Listen());
  SPAR_ASSIGN_OR_RETURN(const auto network,
                        net::LoadNetwork(opened.model, opened.game->encoding(),
                                         flags.network.backend));
  LogLine(absl::StrCat("listening on ", listener.address()));
  const auto warn = [](std::string_view cause) {
    LogLine(absl::StrCat("refused a line: ", cause));
  };
  return engine::GnubgServer(*network, limits).Serve(listener, warn, stop);
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  // There is nothing to save, and a read of standard input cannot be woken.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_SUCCESS); });

  SPAR_ASSIGN_OR_RETURN(
      const search::SearchLimits limits,
      engine::MakeSearchLimits(flags.visits, flags.seconds, flags.ply));
  SPAR_ASSIGN_OR_RETURN(const engine::ModelAndGame opened,
                        engine::OpenModel(flags.model));
  SPAR_RETURN_IF_ERROR(search::CheckLimitsFit(limits, *opened.game));
  if (opened.game->family() != "go")
    SPAR_RETURN_IF_ERROR(CheckNoGtpFlags(flags.gtp, *opened.game));
  if (opened.game->family() == "backgammon")
    return ServeGnubg(flags, limits, opened, stop);
  if (!flags.listen.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--listen is for backgammon; an engine for ", opened.game->name(),
        " talks on standard input and output"));
  }
  if (opened.game->family() == "go") return SpeakGtp(flags, limits, opened);
  return SpeakHub(flags, limits, opened);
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
      "For backgammon, the throws to look ahead; 0 is the bare network");
  CLI::Option* listen =
      command
          .add_option("--listen", flags->listen,
                      "For backgammon, where GNU Backgammon calls: PORT or "
                      "HOST:PORT; port 0 picks a free one")
          ->type_name("ADDR");
  command
      .add_flag("--insecure", flags->insecure,
                "Allow --listen beyond loopback, open to anyone there")
      ->needs(listen);
  command
      .add_option("--seed", flags->seed,
                  "Fixes the moves (default: a new one each time)")
      ->check(CLI::Range(int64_t{0}, INT64_MAX).description(""));
  AddNetworkFlags(command, flags->network);
  AddGtpFlags(command, flags->gtp);
  return [flags, &command](const std::stop_token& stop) {
    // Only a search on one thread can be repeated.
    if (command.count("--seed") > 0 && command.count("--threads") == 0)
      flags->network.threads = 1;
    return Run(*flags, stop);
  };
}

const Subcommand kEngine("engine",
                         "Play through GTP or Hub, or for GNU Backgammon",
                         Define);

}  // namespace
}  // namespace spar::cli::engine_command
