#ifndef SPAR_CLI_SUBCOMMAND_H_
#define SPAR_CLI_SUBCOMMAND_H_

#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"

namespace spar::cli {

// Does a subcommand's work, once its options are parsed. Ctrl-C and SIGTERM
// request `stop`. An error is shown as one line, and decides the exit status.
using Action = std::function<absl::Status(const std::stop_token& stop)>;

// A subcommand of `spar`. Its file defines one, in a namespace such as
// spar::cli::perft_command, and that registers it:
//
//   Action Define(CLI::App& command) {
//     auto flags = std::make_shared<Flags>();
//     command.add_option("GAME", flags->game, "Such as go9")->required();
//     return [flags](const auto& stop) { return Run(*flags, stop); };
//   }
//
//   const Subcommand kPerft("perft", "Count move sequences", Define);
struct Subcommand {
  using Definer = Action (*)(CLI::App& command);

  Subcommand(const char* name, const char* summary, Definer define) noexcept;

  // In order of name.
  static std::span<const Subcommand> All();

  const char* name;
  const char* summary;
  Definer define;
};

// What the user types to start this program, such as "./run", for hints.
std::string CommandName();

// The text as one word for a shell.
std::string ShellWord(const std::string& text);

// Writes one line to standard error, whole even among threads.
void LogLine(std::string_view line);

}  // namespace spar::cli

#endif  // SPAR_CLI_SUBCOMMAND_H_
