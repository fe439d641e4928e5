#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "games/registry.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"
#include "tests/support/status.h"

namespace spar::fuzz {
namespace {

// Does what a search and its report would.
void CheckState(const Game& game, const State& state) {
  std::vector<Move> room(game.max_legal_moves());
  const std::span<const Move> moves = state.LegalMoves(room);
  Require(moves.empty() == (state.turn() == Turn::kOver),
          "only a finished game has no move");
  if (const std::optional<std::string> text = state.FormatPosition()) {
    Require(Must(game.ParsePosition(*text))->FormatPosition() == text,
            "a position reads back: ", *text);
  }
  if (moves.empty()) return;

  const Encoding& encoding = game.encoding();
  std::vector<PointBits> points(encoding.points());
  std::vector<float> globals(encoding.globals);
  state.Encode(points, globals);
  for (const Move move : {moves.front(), moves[moves.size() / 2]}) {
    const std::string text = state.FormatMove(move);
    const Move read = Must(state.ParseMove(text));
    Require(state.turn() == Turn::kChance || read == move,
            "a move reads back: ", text);
    if (encoding.policy_size() == 0) continue;
    const int index = state.PolicyIndex(move);
    Require(index >= 0 && index < encoding.policy_size(),
            "the policy has a place for ", text);
  }
}

}  // namespace

// The lines are a game's name, a position (a FEN, a position ID or Go's moves),
// and then moves to play from it.
bool TryPosition(std::string_view input) {
  const auto game = MakeGame(TakeLine(input));
  if (!Accepted(game)) return false;
  const auto parsed = (*game)->ParsePosition(TakeLine(input));
  if (!Accepted(parsed)) return false;
  State& state = **parsed;
  CheckState(**game, state);
  while (!input.empty()) {
    const absl::StatusOr<Move> move = state.ParseMove(TakeLine(input));
    if (!Accepted(move)) continue;
    Require(state.IsLegal(*move), "a move that is read is legal");
    state.Play(*move);
    CheckState(**game, state);
  }
  return true;
}

}  // namespace spar::fuzz
