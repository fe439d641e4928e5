#include "engine/gnubg/module.h"

#include "absl/strings/str_cat.h"
#include "base/host.h"
#include "base/status.h"
#include "engine/gnubg/player.h"
#include "engine/gnubg/server.h"
#include "games/backgammon/backgammon.h"

namespace spar::engine {
namespace {

// Nobody can call until it listens.
absl::StatusOr<Socket> BindPort(const ServerSetup& setup) {
  const auto& listen = setup.flag<std::string>("--listen");
  if (listen.empty()) {
    return BadInput(
        "GNU Backgammon calls its external player on a port; add one, as in "
        "--listen 4321");
  }
  const std::optional<HostPort> address = HostPort::ParseOrLoopback(listen);
  if (!address) {
    return BadInput("--listen ", listen,
                    ": write PORT or HOST:PORT, such as 127.0.0.1:4321");
  }
  SPAR_ASSIGN_OR_RETURN(Socket socket, Socket::Bind(address->ToString()));
  if (setup.flag<bool>("--insecure") ||
      NearEndOf(socket.descriptor()).IsLoopback())
    return socket;
  return BadInput("--listen ", listen,
                  " is open to other machines, and this protocol neither "
                  "encrypts nor checks who calls; add --insecure if you trust "
                  "the network");
}

absl::Status ServeGnubg(const ServerSetup& setup) {
  SPAR_ASSIGN_OR_RETURN(const Socket listener, BindPort(setup));
  SPAR_RETURN_IF_ERROR(listener.Listen());
  SPAR_ASSIGN_OR_RETURN(const auto network, setup.load(*setup.game));
  setup.log(absl::StrCat("listening on ", listener.address()));
  const auto warn = [&](std::string_view cause) {
    setup.log(absl::StrCat("refused a line: ", cause));
  };
  return GnubgServer(*network, setup.limits, setup.flag<bool>("--jacoby"))
      .Serve(listener, warn, setup.stop);
}

}  // namespace

EngineModule BackgammonEngineModule() {
  const auto new_gnubg_player = [](const PlayerSetup& setup) {
    return NewGnubgPlayer(setup.name, setup.game, setup.spec.depth,
                          setup.timeout);
  };
  return {.families = backgammon::Module().families,
          .title = "backgammon",
          .serve = ServeGnubg,
          .flags = {{"--listen",
                     "Where GNU Backgammon calls: PORT or HOST:PORT; port 0 "
                     "picks a free one",
                     "", "ADDR"},
                    {"--jacoby", "Play for money under the Jacoby rule", false},
                    {"--insecure",
                     "Allow --listen beyond loopback, open to anyone there",
                     false}},
          .players = {{.name = "gnubg",
                       .id = 5,
                       .make = new_gnubg_player,
                       .depth = {.option = "ply",
                                 .most = search::SearchLimits::kMaxPly}}}};
}

}  // namespace spar::engine
