#include "cli/play/entry.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"

namespace spar::cli {
namespace {

// The game's own notation for a move that was typed as several words.
std::string JoinTypedWords(const Game& game,
                           const std::vector<std::string>& words) {
  if (game.family() == "go") return absl::StrJoin(words, "");
  if (!game.for_points()) return absl::StrJoin(words, "-");
  std::string pairs;
  for (size_t i = 0; i < words.size(); ++i)
    absl::StrAppend(&pairs, i % 2 == 0 ? " " : "/", words[i]);
  return pairs;
}

std::vector<Move> MovesFromSquare(const Game& game, const State& state,
                                  std::string_view square) {
  std::vector<Move> moves = LegalMovesIn(game, state);
  std::erase_if(moves, [&](Move move) {
    const std::string name = state.FormatMove(move);
    return name.substr(0, name.find_first_of("-x")) != square;
  });
  return moves;
}

}  // namespace

std::vector<Move> LegalMovesIn(const Game& game, const State& state) {
  std::vector<Move> moves(game.max_legal_moves());
  moves.resize(state.LegalMoves(moves).size());
  return moves;
}

absl::StatusOr<Move> ReadTypedMove(const Game& game, const State& state,
                                   std::string_view typed) {
  const std::string text =
      absl::AsciiStrToLower(absl::StripAsciiWhitespace(typed));
  if (text.empty()) {
    const std::vector<Move> legal = LegalMovesIn(game, state);
    if (legal.size() == 1) return legal.front();
    return BadInput("type a move, such as ",
                    state.FormatMove(legal[legal.size() / 2]), ", or help");
  }

  absl::StatusOr<Move> as_written =
      state.ParseMove(text == "p" ? "pass" : text);
  if (as_written.ok()) return as_written;

  const std::vector<Move> from_there = MovesFromSquare(game, state, text);
  if (from_there.size() == 1) return from_there.front();
  if (!from_there.empty()) {
    const auto name = [&](std::string* out, Move move) {
      out->append(state.FormatMove(move));
    };
    return BadInput(text, " could be ",
                    absl::StrJoin(from_there, " or ", name));
  }

  std::vector<std::string> words =
      absl::StrSplit(text, absl::ByAnyChar(" \t,"), absl::SkipEmpty());
  const bool in_notation =
      game.for_points() && text.find_first_of("/-") != std::string::npos;
  std::erase_if(words, [](const std::string& word) {
    return word == "-" || word == "x" || word == "to";
  });
  if (words.size() < 2 || in_notation) return as_written;
  return state.ParseMove(JoinTypedWords(game, words));
}

}  // namespace spar::cli
