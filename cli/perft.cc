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

// Room for one move of a sequence.
struct Ply {
  std::vector<Move> moves;
  std::unique_ptr<State> after;
};

uint64_t CountSequences(const State& state, std::span<Ply> plies) {
  if (plies.empty()) return 1;
  Ply& ply = plies.front();
  const std::span<const Move> moves = state.LegalMoves(ply.moves);
  if (plies.size() == 1) return moves.size();
  uint64_t count = 0;
  for (const Move move : moves) {
    ply.after->CopyFrom(state);
    ply.after->Play(move);
    count += CountSequences(*ply.after, plies.subspan(1));
  }
  return count;
}

void PrintCount(const Game& game, const State& state, int depth) {
  std::vector<Ply> plies(depth);
  for (Ply& ply : plies) {
    ply = {std::vector<Move>(game.max_legal_moves()), state.Clone()};
  }
  std::cout << CountSequences(state, plies) << '\n' << std::flush;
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
