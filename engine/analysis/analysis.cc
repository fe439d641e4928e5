#include "engine/analysis/analysis.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status.h"
#include "search/leaf_batch.h"
#include "search/searcher.h"

namespace spar::engine {
namespace {

// Sets the mover's value and lead, from an outcome as `side` sees it.
void SetWorth(const Game& game, Turn mover, Turn side, const Outcome& outcome,
              Worth& move) {
  const Outcome own =
      side == mover ? outcome : Opposite(outcome, game.encoding());
  move.value = game.Value(own);
  if (game.encoding().has_score) move.lead = own.score;
}

RankedMove Describe(const Game& game, const State& state,
                    const search::RootMove& found) {
  RankedMove move = {{.exact = found.proven},
                     found.move,
                     found.visits,
                     found.prior,
                     found.ply};
  if (search::HasDice(game)) {
    move.SetForDice(game, state, found.outcome, found.utility);
  } else {
    SetWorth(game, state.turn(), state.turn(), found.outcome, move);
  }
  return move;
}

// Values a move by a search of the position that it leads to.
absl::Status Appraise(search::Searcher& searcher, Turn mover,
                      const State& after, search::SearchLimits limits,
                      RankedMove& move) {
  const Game& game = searcher.game();
  if (after.turn() == Turn::kOver) {
    SetWorth(game, mover, Turn::kFirst, after.Result(), move);
    move.exact = true;
    return absl::OkStatus();
  }
  if (after.turn() == Turn::kChance) {
    std::vector<Move> rolls(game.max_legal_moves());
    limits.visits =
        std::max<int>(limits.visits, after.LegalMoves(rolls).size());
  }
  SPAR_ASSIGN_OR_RETURN(const std::vector<search::RootMove> replies,
                        searcher.Search(after, limits));
  if (after.turn() == Turn::kChance) {
    SetWorth(game, mover, Turn::kFirst, searcher.tree().root().outcome, move);
  } else {
    SetWorth(game, mover, after.turn(), replies.front().outcome, move);
  }
  move.exact = searcher.proven();
  return absl::OkStatus();
}

// For the side about to roll: the mean value of the best play of each roll.
absl::StatusOr<float> ValueBeforeRoll(const Analyst& analyst,
                                      const State& state) {
  search::Searcher searcher(analyst.game, *analyst.network);
  std::vector<Move> room(analyst.game->max_legal_moves());
  float mean = 0;
  for (const Move roll : state.LegalMoves(room)) {
    const std::unique_ptr<State> after = state.Clone();
    after->Play(roll);
    RankedMove best;
    SPAR_RETURN_IF_ERROR(
        Appraise(searcher, state.viewer(), *after, analyst.limits, best));
    mean += state.Chance(roll) * best.value;
  }
  return mean;
}

// The same where the network scores plays. The opening roll decides whose it
// is.
absl::StatusOr<Worth> WorthBeforePlay(const Analyst& analyst,
                                      const State& state) {
  const Game& game = *analyst.game;
  search::Searcher searcher(analyst.game, *analyst.network);
  std::vector<Move> room(game.max_legal_moves());
  Outcome mean;
  float utility = 0;
  for (const Move roll : state.LegalMoves(room)) {
    const std::unique_ptr<State> after = state.Clone();
    after->Play(roll);
    SPAR_ASSIGN_OR_RETURN(const auto plays,
                          searcher.Search(*after, analyst.limits));
    const float chance = state.Chance(roll);
    search::AddShare(
        search::OutcomeFor(after->turn(), plays.front().outcome, game), chance,
        mean);
    utility += chance * search::SignOf(after->turn()) * plays.front().utility;
  }
  const std::optional<Outcome> exact = state.ExactResult();
  Worth worth = {.exact = exact.has_value()};
  worth.SetForDice(
      game, state,
      search::OutcomeFor(state.viewer(), exact.value_or(mean), game),
      search::SignOf(state.viewer()) * utility);
  return worth;
}

void KeepTop(std::optional<int> top, std::optional<Move> played,
             std::vector<RankedMove>& moves) {
  if (!top || std::ssize(moves) <= *top) return;
  moves.erase(std::remove_if(
                  moves.begin() + *top, moves.end(),
                  [&](const RankedMove& move) { return move.move != played; }),
              moves.end());
}

}  // namespace

void Worth::SetForDice(const Game& game, const State& state, const Outcome& own,
                       float utility) {
  value = game.Value(own);
  outcome = own;
  if (state.in_match()) match_value = utility;
  if (state.stake()) cubeful_value = utility;
}

absl::StatusOr<Ranking> RankMoves(const Analyst& analyst, const State& state,
                                  std::optional<Move> played) {
  if (state.turn() != Turn::kFirst && state.turn() != Turn::kSecond)
    return absl::InvalidArgumentError("neither player is to move");
  search::Searcher searcher(analyst.game, *analyst.network);
  SPAR_RETURN_IF_ERROR(searcher.Search(state, analyst.limits).status());
  if (played) SPAR_RETURN_IF_ERROR(searcher.Deepen(*played));
  std::vector<search::RootMove> found = searcher.Moves();
  std::ranges::stable_sort(found.begin() + 1, found.end(), {},
                           &search::RootMove::proven_loss);
  Ranking ranking;
  ranking.cube = found.front().cube;
  // The moves of a solved position are ranked once they have their values.
  const bool solved = searcher.solved();
  for (const search::RootMove& move : found)
    ranking.moves.push_back(Describe(*analyst.game, state, move));
  if (!solved) KeepTop(analyst.top, played, ranking.moves);

  // The root's own mean also counts the bad moves that were explored.
  const RankedMove& best = ranking.moves.front();
  static_cast<Worth&>(ranking) = best;
  ranking.exact = search::HasDice(*analyst.game)
                      ? std::ranges::all_of(found, &search::RootMove::proven)
                      : searcher.proven();
  const bool disputed = played.has_value() && played != best.move &&
                        !search::HasDice(*analyst.game);
  const std::unique_ptr<State> after = state.Clone();
  for (RankedMove& move : ranking.moves) {
    const bool at_issue = disputed && (&move == &best || move.move == played);
    if (!at_issue && move.visits > 0) continue;
    after->CopyFrom(state);
    if (move.move == played) {
      after->PlayAsRecorded(move.move);
    } else {
      after->Play(move.move);
    }
    SPAR_RETURN_IF_ERROR(Appraise(
        searcher, state.turn(), *after,
        at_issue ? analyst.limits : search::SearchLimits{.visits = 1}, move));
  }
  if (disputed) {
    ranking.value = best.value;
    ranking.lead = best.lead;
    ranking.exact &= best.exact;
  }
  if (solved) {
    std::ranges::stable_sort(ranking.moves.begin() + 1, ranking.moves.end(),
                             std::greater(), &RankedMove::value);
    KeepTop(analyst.top, played, ranking.moves);
  }
  return ranking;
}

absl::StatusOr<Move> ChooseVaried(Analyst analyst, const State& state,
                                  size_t moves_played, uint64_t seed) {
  constexpr int kCandidates = 5;
  constexpr size_t kVariedMoves = 4;
  const bool varies =
      !search::HasDice(*analyst.game) && moves_played < kVariedMoves;
  analyst.top = varies ? kCandidates : 1;
  SPAR_ASSIGN_OR_RETURN(const Ranking ranking, RankMoves(analyst, state));
  const RankedMove& best = ranking.moves.front();
  if (!varies) return best.move;
  std::vector<RankedMove> moves = ranking.moves;
  // A network may search only its favourite first move, but there the others
  // hide no trap.
  const bool first = moves_played < 2;
  const int least_visits = first ? 0 : (best.visits + 3) / 4;
  // Where strong players draw any first move, a network's lead is mere taste.
  const float as_good =
      first && analyst.game->suits_alpha_beta() ? 0.2F : 0.05F;
  std::erase_if(moves, [&](const RankedMove& move) {
    return move.visits < least_visits || move.value < best.value - as_good;
  });
  return moves[Random(seed).Below(std::ssize(moves))].move;
}

absl::StatusOr<Analysis> Analyse(const Analyst& analyst, const State& state,
                                 std::string_view text,
                                 std::optional<Move> played) {
  const Game& game = *analyst.game;
  Analysis analysis;
  analysis.position = state.FormatPosition().value_or(std::string(text));
  analysis.full_position = state.FormatInFull().value_or(analysis.position);
  if (state.turn() == Turn::kOver) {
    const Outcome own =
        search::OutcomeFor(state.viewer(), state.Result(), game);
    analysis.value = game.Value(own);
    if (game.encoding().has_score) analysis.lead = own.score;
    analysis.finished = analysis.exact = true;
    return analysis;
  }
  Worth& worth = analysis;
  if (state.turn() == Turn::kChance && search::HasDice(game)) {
    SPAR_ASSIGN_OR_RETURN(worth, WorthBeforePlay(analyst, state));
    return analysis;
  }
  if (state.turn() == Turn::kChance) {
    SPAR_ASSIGN_OR_RETURN(analysis.value, ValueBeforeRoll(analyst, state));
    return analysis;
  }
  SPAR_ASSIGN_OR_RETURN(const Ranking ranking,
                        RankMoves(analyst, state, played));
  worth = ranking;
  analysis.cube = ranking.cube;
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
  for (int symmetry = 0; symmetry < std::ssize(game->symmetries()); ++symmetry)
    batch.Add(state, symmetry);
  return batch.MeanOwnership();
}

}  // namespace spar::engine
