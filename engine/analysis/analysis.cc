#include "engine/analysis/analysis.h"

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "engine/analysis/ranking.h"
#include "search/leaf_batch.h"

namespace spar::engine {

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

absl::StatusOr<std::vector<float>> OwnershipOf(
    const std::shared_ptr<const Game>& game, const State& state,
    const net::Network& network) {
  search::LeafBatch batch(game, network);
  batch.WantOwnership();
  std::vector<int> slots(game->symmetries().size());
  for (size_t symmetry = 0; symmetry < slots.size(); ++symmetry)
    slots[symmetry] = batch.Add(state, symmetry);
  SPAR_RETURN_IF_ERROR(batch.Evaluate());
  std::vector<float> owners(game->encoding().points());
  for (const int slot : slots) {
    for (size_t point = 0; point < owners.size(); ++point)
      owners[point] += batch.ownership(slot, point) / slots.size();
  }
  return owners;
}

}  // namespace spar::engine
