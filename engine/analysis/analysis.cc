#include "engine/analysis/analysis.h"

#include <memory>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/analysis/play_ranking.h"

namespace spar {

absl::StatusOr<Analysis> Analyse(const Analyst& analyst, const State& state,
                                 std::string_view text,
                                 std::optional<Move> played) {
  const Game& game = *analyst.game;
  Analysis analysis;
  analysis.position = state.FormatPosition().value_or(std::string(text));
  if (state.turn() == Turn::kOver) {
    const bool first = state.viewer() == Turn::kFirst;
    const Outcome own =
        first ? state.Result() : Opposite(state.Result(), game.encoding());
    analysis.value = game.Value(own);
    if (game.encoding().has_score) analysis.lead = own.score;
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
  analysis.lead = ranking.lead;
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
  if (std::optional<std::string> position = after->FormatPosition())
    return *std::move(position);
  return absl::StrCat(text, text.empty() ? "" : " ", state.FormatMove(move));
}

}  // namespace spar
