#ifndef SPAR_CLI_FLAGS_GTP_FLAGS_H_
#define SPAR_CLI_FLAGS_GTP_FLAGS_H_

#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "engine/gtp/go_engine.h"
#include "engine/gtp/go_game.h"
#include "engine/gtp/server.h"
#include "games/game.h"

namespace spar::cli {

// The options of `spar engine` that only Go has.
struct GtpFlags {
  std::string game;
  bool friendly_pass = false;
  engine::GoEngineOptions engine;
  engine::GtpOptions server;
  std::vector<const CLI::Option*> options;  // All of these flags.
};

void AddGtpFlags(CLI::App& command, GtpFlags& flags);

// Refuses any of them, as `game` is not Go.
absl::Status CheckNoGtpFlags(const GtpFlags& flags, const Game& game);

// The game that the engine starts with, if its network is for `trained`.
absl::StatusOr<engine::GoGame> FirstGame(const GtpFlags& flags,
                                         const Game& trained);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_GTP_FLAGS_H_
