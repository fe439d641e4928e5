#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "cli/subcommand.h"
#include "games/registry.h"

namespace spar {
namespace {

constexpr int kMaxDepth = 64;

struct Flags {
  std::string game;
  int depth = 0;
  std::optional<std::string> position;
};

void PrintCount(const Game& game, const State& state, int depth) {
  std::cout << game.CountSequences(state, depth) << '\n' << std::flush;
}

absl::Status AnswerEachLine(const Game& game, int depth) {
  std::string line;
  for (int number = 1; std::getline(std::cin, line); ++number) {
    const auto state = game.ParsePosition(
        absl::StripAsciiWhitespace(absl::StripPrefix(line, "\xEF\xBB\xBF")));
    if (!state.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "standard input, line ", number, ": ", state.status().message()));
    }
    PrintCount(game, **state, depth);
  }
  return absl::OkStatus();
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  // Part of a count is worth nothing.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_FAILURE); });
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(flags.game));
  if (flags.position == "-") return AnswerEachLine(*game, flags.depth);
  SPAR_ASSIGN_OR_RETURN(
      const auto state,
      flags.position ? game->ParsePosition(*flags.position) : game->Start());
  PrintCount(*game, *state, flags.depth);
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("GAME", flags->game, "Such as go9")->required();
  command.add_option("DEPTH", flags->depth, "Moves in a sequence")
      ->required()
      ->check(CLI::Range(0, kMaxDepth));
  command.add_option("--position", flags->position,
                     "Where to start, such as 'E5 C3 pass'; - reads one a line "
                     "from standard input");
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kPerft("perft", "Count move sequences", Define);

}  // namespace
}  // namespace spar
