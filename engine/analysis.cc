#include "engine/analysis.h"

#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "engine/play_ranking.h"
#include "games/backgammon/plays.h"
#include "games/backgammon/position.h"
#include "games/backgammon/position_id.h"
#include "games/draughts/position.h"

namespace spar {
namespace {

// Whether the first player would be next, had the game not ended. A State does
// not say, but its position does: by a FEN, or by a set-up and the moves since.
absl::StatusOr<bool> FirstIsNext(const Game& game, const State& state,
                                 std::string_view text) {
  if (const auto* position = dynamic_cast<const draughts::Position*>(&state))
    return position->board().to_move == position->rules().first;
  if (state.viewer() != Turn::kOver) return state.viewer() == Turn::kFirst;
  std::string set_up;
  int moves = 0;
  for (const std::string_view word :
       absl::StrSplit(text, absl::ByAsciiWhitespace(), absl::SkipEmpty())) {
    if (absl::StrContains(word, '=')) {
      absl::StrAppend(&set_up, word, " ");
    } else {
      ++moves;
    }
  }
  SPAR_ASSIGN_OR_RETURN(const auto start, game.ParsePosition(set_up));
  return (start->turn() == Turn::kFirst) == (moves % 2 == 0);
}

}  // namespace

absl::StatusOr<Analysis> Analyse(const Analyst& analyst, const State& state,
                                 std::string_view text,
                                 std::optional<Move> played) {
  const Game& game = *analyst.game;
  Analysis analysis;
  analysis.position = state.FormatPosition().value_or(std::string(text));
  if (state.turn() == Turn::kOver) {
    SPAR_ASSIGN_OR_RETURN(const bool first, FirstIsNext(game, state, text));
    analysis.value = game.Value(
        first ? state.Result() : Opposite(state.Result(), game.encoding()));
    analysis.finished = true;
    return analysis;
  }
  if (state.turn() == Turn::kChance) {
    SPAR_ASSIGN_OR_RETURN(analysis.value, ValueBeforeThrow(analyst, state));
    return analysis;
  }
  SPAR_ASSIGN_OR_RETURN(const Ranking ranking,
                        RankMoves(analyst, state, played));
  analysis.value = ranking.value;
  for (const RankedMove& ranked : ranking.moves) {
    analysis.moves.push_back({ranked, state.FormatMove(ranked.move),
                              PositionAfter(state, text, ranked.move)});
  }
  return analysis;
}

std::string PositionAfter(const State& state, std::string_view text,
                          Move move) {
  const std::unique_ptr<State> after = state.Clone();
  after->Play(move);
  // In a match, the state has already been set up for the next game.
  if (const auto* last = dynamic_cast<const backgammon::Position*>(&state);
      last != nullptr && after->RoundResult()) {
    return backgammon::FormatPositionId(
        backgammon::After(last->board(), move).Turned());
  }
  if (std::optional<std::string> position = after->FormatPosition())
    return *std::move(position);
  return absl::StrCat(text, text.empty() ? "" : " ", state.FormatMove(move));
}

}  // namespace spar
