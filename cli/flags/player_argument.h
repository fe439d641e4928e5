#ifndef SPAR_CLI_FLAGS_PLAYER_ARGUMENT_H_
#define SPAR_CLI_FLAGS_PLAYER_ARGUMENT_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/evaluation_meter.h"
#include "engine/loader/open_model.h"
#include "engine/players/player.h"
#include "engine/players/player_spec.h"
#include "games/game.h"
#include "net/backends/select/load_network.h"

namespace spar::cli {

inline constexpr const char* kPlayerForms =
    "MODEL[,visits=N][,seconds=S][,ply=N][,cpuct=C][,temperature=T], random, "
    "alphabeta[,depth=N], gnubg[,ply=N], gtp:COMMAND, hub:COMMAND or "
    "dxp:HOST:PORT, each with an optional ,name=NAME";

struct PlayerOptions {
  net::BackendOptions backend;
  absl::Duration engine_timeout;  // For each reply of an outside engine.
  std::string hub_level = engine::kDefaultHubLevel;
  // Its games have a clock, so a network has no limits but those it is given.
  bool clocked = false;
  EvaluationMeter* meter = nullptr;  // For its network, if set.
};

// The player that a PLAYER argument stands for, and which it names.
absl::StatusOr<std::unique_ptr<engine::Player>> MakePlayer(
    const std::string& argument, const std::shared_ptr<const Game>& game,
    const PlayerOptions& options);

// What tells a player from another, whatever it is called and wherever its
// files are.

// Of its model file. Empty if it is no network.
absl::StatusOr<std::string> ChecksumOfNetwork(const engine::PlayerSpec& spec);

// Its command, with checksums in place of the program and of the files that it
// names, but for logs and game records. Empty if it has no command.
absl::StatusOr<std::string> IdentityOfEngine(const engine::PlayerSpec& spec);

// Its kind, its limits and its search's constants.
std::string StyleOfPlayer(const engine::PlayerSpec& spec);

// All three.
absl::StatusOr<std::string> IdentityOfPlayer(const engine::PlayerSpec& spec);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_PLAYER_ARGUMENT_H_
