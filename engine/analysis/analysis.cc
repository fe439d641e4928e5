#include "engine/analysis/analysis.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/random.h"
#include "base/status.h"
#include "engine/players/expectimax_player.h"
#include "games/backgammon/position.h"
#include "games/go/position.h"
#include "search/expectimax.h"
#include "search/leaf_batch.h"
#include "search/puct.h"
#include "search/tree.h"

namespace spar::engine {
namespace {

constexpr search::PuctOptions kOptions = {.search_forced = true};
constexpr SearchLimits kFirstLook = {.visits = 1};

// Searches on behalf of the side to move at one position.
class Ranker {
 public:
  Ranker(const Analyst& analyst, const State& state)
      : game_(*analyst.game),
        state_(state),
        batch_(analyst.game, *analyst.network),
        search_(analyst.game, kOptions, /*seed=*/0) {}

  // Moves that it does not visit get no value.
  absl::StatusOr<Ranking> Rank(const SearchLimits& limits) {
    SPAR_RETURN_IF_ERROR(Search(state_, limits));
    RankedMove whole;
    SetWorth(search_.tree().root().outcome, whole);
    std::vector<RankedMove> moves = ListRootMoves();
    // The root's mean also counts the bad moves that were explored.
    if (moves.front().visits > 0) whole = moves.front();
    return Ranking{whole.value, std::move(moves), whole.lead};
  }

  // Values a move by a search of the position that it leads to.
  absl::Status Appraise(const State& after, const SearchLimits& limits,
                        RankedMove& move) {
    if (after.turn() == Turn::kOver) {
      SetWorth(after.Result(), move);
      return absl::OkStatus();
    }
    SPAR_RETURN_IF_ERROR(Search(after, limits));
    const search::Tree& tree = search_.tree();
    const Move reply = search_.BestMove();
    SetWorth(tree.root().outcome, move);
    for (const search::Edge& edge : tree.open_edges(tree.root())) {
      if (edge.move == reply) SetWorth(tree.node(edge.child).outcome, move);
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Search(const State& root, const SearchLimits& limits) {
    search_.Reset(root);
    const absl::Time start = absl::Now();
    while (ContinueSearch(search_, batch_, limits, start)) {
      SPAR_RETURN_IF_ERROR(batch_.Evaluate());
      search_.BackUp(batch_);
    }
    return absl::OkStatus();
  }

  void SetWorth(const Outcome& first_players, RankedMove& move) const {
    const Outcome own = state_.turn() == Turn::kFirst
                            ? first_players
                            : Opposite(first_players, game_.encoding());
    move.value = game_.Value(own);
    if (game_.encoding().has_score) move.lead = own.score;
  }

  std::vector<RankedMove> ListRootMoves() const {
    const search::Tree& tree = search_.tree();
    std::vector<RankedMove> moves;
    std::vector<Move> lost;
    const float floor = kOptions.tree.FloorAmong(tree.root().edge_count);
    float priors = 0;
    for (const search::Edge& edge : tree.edges(tree.root())) {
      // The search softens the network's policy, and this undoes that.
      const float prior = std::pow(std::max(edge.prior - floor, 0.0F),
                                   kOptions.tree.policy_temperature);
      priors += prior;
      moves.push_back({.move = edge.move, .prior = prior});
      if (moves.size() > tree.root().open_count) continue;
      const search::Node& child = tree.node(edge.child);
      SetWorth(child.outcome, moves.back());
      moves.back().visits = child.visits;
      if (tree.IsProvenLoss(tree.root(), child)) lost.push_back(edge.move);
    }
    for (RankedMove& move : moves) move.prior /= priors;
    const Move best = search_.BestMove();
    std::ranges::stable_sort(
        moves, std::greater(), [&](const RankedMove& move) {
          return std::tuple(move.move == best,
                            std::ranges::count(lost, move.move) == 0,
                            move.visits, move.prior);
        });
    return moves;
  }

  const Game& game_;
  const State& state_;
  search::LeafBatch batch_;
  search::PuctSearch search_;
};

void KeepTop(std::optional<int> top, std::optional<Move> played,
             std::vector<RankedMove>& moves) {
  if (!top || std::ssize(moves) <= *top) return;
  moves.erase(std::remove_if(
                  moves.begin() + *top, moves.end(),
                  [&](const RankedMove& move) { return move.move != played; }),
              moves.end());
}

}  // namespace

absl::StatusOr<Ranking> RankMoves(const Analyst& analyst, const State& state,
                                  std::optional<Move> played) {
  if (state.turn() != Turn::kFirst && state.turn() != Turn::kSecond)
    return absl::InvalidArgumentError("neither player is to move");
  if (analyst.game->encoding().policy_size() == 0) {
    SPAR_ASSIGN_OR_RETURN(Ranking plays, RankPlays(analyst, state, played));
    KeepTop(analyst.top, played, plays.moves);
    return plays;
  }
  Ranker ranker(analyst, state);
  SPAR_ASSIGN_OR_RETURN(Ranking ranking, ranker.Rank(analyst.limits));
  KeepTop(analyst.top, played, ranking.moves);
  const RankedMove& best = ranking.moves.front();
  const bool disputed = played.has_value() && played != best.move;
  const std::unique_ptr<State> after = state.Clone();
  for (RankedMove& move : ranking.moves) {
    const bool at_issue = disputed && (&move == &best || move.move == played);
    if (!at_issue && move.visits > 0) continue;
    after->CopyFrom(state);
    if (move.move == played) {
      PlayAsRecorded(move.move, *after);
    } else {
      after->Play(move.move);
    }
    SPAR_RETURN_IF_ERROR(
        ranker.Appraise(*after, at_issue ? analyst.limits : kFirstLook, move));
  }
  if (disputed) {
    ranking.value = best.value;
    ranking.lead = best.lead;
  }
  return ranking;
}

Move ChooseVaried(const Game& game, const Ranking& ranking, size_t moves_played,
                  uint64_t seed) {
  constexpr size_t kVariedMoves = 4;
  constexpr float kAsGood = 0.05F;
  const RankedMove& best = ranking.moves.front();
  const bool dice = game.encoding().policy_size() == 0;
  if (dice || moves_played >= kVariedMoves) return best.move;
  std::vector<RankedMove> moves = ranking.moves;
  // A network may search only its favourite first move, but there the others
  // hide no trap.
  const int least_visits = moves_played < 2 ? 0 : (best.visits + 3) / 4;
  std::erase_if(moves, [&](const RankedMove& move) {
    return move.visits < least_visits || move.value < best.value - kAsGood;
  });
  return moves[Random(seed).Below(std::ssize(moves))].move;
}

void PlayAsRecorded(Move move, State& state) {
  auto* position = dynamic_cast<go::Position*>(&state);
  if (position != nullptr && move == position->rules().pass() &&
      position->rules().scoring == go::Scoring::kArea) {
    position->Resume(go::Opponent(position->mover()));
  } else {
    state.Play(move);
  }
}

namespace {

// In a match, the chance of winning it, on a scale where winning this game by
// one point is 1 and losing it by one is -1.
std::optional<float> MatchValue(const Game& game, const State& state,
                                const Outcome& outcome) {
  const auto* position = dynamic_cast<const backgammon::Position*>(&state);
  if (position == nullptr || position->rules().match_length == 0)
    return std::nullopt;
  return search::SignOf(state.turn()) * game.RoundUtility(state, outcome);
}

RankedMove Describe(const Game& game, const State& state,
                    const search::RankedPlay& play) {
  return {.move = play.move,
          .value = search::SignOf(state.turn()) * game.Value(play.outcome),
          .visits = static_cast<int>(play.visits),
          .prior = play.prior,
          .ply = play.ply,
          .match_value = MatchValue(game, state, play.outcome)};
}

}  // namespace

absl::StatusOr<Ranking> RankPlays(const Analyst& analyst, const State& state,
                                  std::optional<Move> played) {
  search::Expectimax search(analyst.game, *analyst.network);
  SPAR_ASSIGN_OR_RETURN(std::vector<search::RankedPlay> plays,
                        search.Rank(state, ExpectimaxLimitsOf(analyst.limits)));
  const int deepest = plays.front().ply;
  Ranking ranking;
  for (search::RankedPlay& play : plays) {
    if (play.move == played && play.ply < deepest) {
      SPAR_ASSIGN_OR_RETURN(play.outcome,
                            search.Judge(state, play.move, deepest));
      play.ply = deepest;
    }
    ranking.moves.push_back(Describe(*analyst.game, state, play));
  }
  std::ranges::stable_sort(ranking.moves, [](const auto& a, const auto& b) {
    return a.ply != b.ply ? a.ply > b.ply : a.merit() > b.merit();
  });
  ranking.value = ranking.moves.front().value;
  return ranking;
}

absl::StatusOr<float> ValueBeforeThrow(const Analyst& analyst,
                                       const State& state) {
  search::Expectimax search(analyst.game, *analyst.network);
  std::vector<Move> room(analyst.game->max_legal_moves());
  float mean = 0;
  for (const Move thrown : state.LegalMoves(room)) {
    const std::unique_ptr<State> after = state.Clone();
    after->Play(thrown);
    SPAR_ASSIGN_OR_RETURN(
        const std::vector<search::RankedPlay> plays,
        search.Rank(*after, ExpectimaxLimitsOf(analyst.limits)));
    mean += state.Chance(thrown) * analyst.game->Value(plays.front().outcome);
  }
  return search::SignOf(state.viewer()) * mean;
}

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
