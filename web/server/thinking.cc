#include "web/server/thinking.h"

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "engine/analysis/analysis.h"
#include "engine/gtp/go_judge.h"
#include "engine/gtp/go_search.h"
#include "games/go/go.h"

namespace spar::web {
namespace {

constexpr absl::Duration kLongestSearch = absl::Seconds(5);
constexpr absl::Duration kLongestOpinion = absl::Seconds(1);
constexpr int kMovesShown = 5;

search::SearchLimits Plies(int ply, absl::Duration time) {
  return {.visits = search::SearchLimits::kEndless, .time = time, .ply = ply};
}

// As people play it: Spar passes once all is settled, and leaves the dead.
absl::StatusOr<Move> ChooseInGo(const GameLine& line,
                                const net::Network& network,
                                const search::SearchLimits& limits,
                                uint64_t seed) {
  engine::GoGame game = engine::GoGame::Start(*go::RulesOf(*line.game()));
  game.friendly_pass = true;
  line.ForEachPlay([&game](size_t /*index*/, const State& state, Move move) {
    game.Add(static_cast<const go::Position&>(state).mover(), move);
  });
  engine::GoSearch search(line.game(), network, {.seed = seed});
  SPAR_ASSIGN_OR_RETURN(const engine::GoSearch::Choice choice,
                        search.Choose(game, limits));
  return choice.move;
}

}  // namespace

std::vector<Strength> StrengthsFor(const Game& game) {
  if (search::HasDice(game)) {
    return {{"No search", Plies(0, kLongestSearch)},
            {"1 ply", Plies(1, kLongestSearch)},
            {"2 plies", Plies(2, kLongestSearch)}};
  }
  std::vector<Strength> strengths;
  for (const int visits : {1, 16, 100, 800, 6400}) {
    strengths.push_back(
        {visits == 1 ? "No search" : absl::StrCat(visits, " visits"),
         {.visits = visits, .time = kLongestSearch}});
  }
  return strengths;
}

absl::StatusOr<Move> ChooseMove(
    const GameLine& line, const std::shared_ptr<const net::Network>& network,
    const search::SearchLimits& limits, uint64_t seed) {
  const go::Rules* go = go::RulesOf(*line.game());
  if (go != nullptr && line.end().IsLegal(go->pass()))
    return ChooseInGo(line, *network, limits, seed);
  SPAR_ASSIGN_OR_RETURN(
      const engine::Ranking ranking,
      engine::RankMoves({line.game(), network, limits, kMovesShown},
                        line.end()));
  return engine::ChooseVaried(*line.game(), ranking,
                              line.transcript().moves.size(), seed);
}

absl::StatusOr<Json> OpinionOf(
    const GameLine& line, const State& state, std::optional<Move> played,
    const std::shared_ptr<const net::Network>& network) {
  const bool dice = search::HasDice(*line.game());
  const search::SearchLimits limits =
      dice ? Plies(1, kLongestOpinion)
           : search::SearchLimits{.visits = 400, .time = kLongestOpinion};
  SPAR_ASSIGN_OR_RETURN(
      const engine::Ranking ranking,
      engine::RankMoves({line.game(), network, limits, kMovesShown}, state,
                        played));

  int visits = 0;
  for (const engine::RankedMove& move : ranking.moves) visits += move.visits;
  const float sign = state.turn() == Turn::kFirst ? 1 : -1;
  Json opinion = {{"value", sign * ranking.value}, {"moves", Json::array()}};
  if (ranking.lead) opinion["lead"] = sign * *ranking.lead;
  for (const engine::RankedMove& move : ranking.moves) {
    Json choice = line.Describe(state, move.move);
    choice["value"] = move.value;
    if (!dice && visits > 0) choice["share"] = 1.0 * move.visits / visits;
    opinion["moves"].push_back(std::move(choice));
  }
  if (line.game()->encoding().has_ownership) {
    SPAR_ASSIGN_OR_RETURN(opinion["ownership"],
                          engine::OwnershipOf(line.game(), state, *network));
  }
  return opinion;
}

absl::StatusOr<Json> CountStopped(
    GameLine& line, const std::shared_ptr<const net::Network>& network) {
  SPAR_ASSIGN_OR_RETURN(
      const go::Verdict verdict,
      engine::StoneJudge(line.game(), *network)
          .Examine(static_cast<const go::Position&>(line.end())));
  line.transcript().judged_score = verdict.count.score;
  return Json(verdict.count.owners);
}

}  // namespace spar::web
