#include "web/server/game_json.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "engine/analysis/analysis.h"

namespace spar::web {
namespace {

constexpr int kChoicesShown = 5;
constexpr double kLeastShareShown = 0.005;

// The page numbers the players 0 and 1.
int SideOf(Turn player) { return player == Turn::kFirst ? 0 : 1; }

// As [[from, to], ...].
Json StepsJson(std::span<const BoardStep> steps) {
  Json list = Json::array();
  for (const BoardStep step : steps) list.push_back({step.from, step.to});
  return list;
}

// Those that no gesture on the board makes, such as a pass.
Json MovesWithoutSteps(const engine::GameSession& session) {
  Json names = Json::array();
  for (const Move move : session.LegalMoves()) {
    if (session.view().StepsOf(session.state(), move).empty())
      names.push_back(session.state().FormatMove(move));
  }
  return names;
}

// Reads a record's opinions. A record that lacks a part gives none of it.
class StoredSearch {
 public:
  StoredSearch(const Game& game, const v1::GameRecord& record)
      : game_(game), record_(record), starts_(1) {
    for (const uint32_t size : record_.policy_sizes())
      starts_.push_back(starts_.back() + size);
  }

  Json OpinionAt(size_t index, const State& state) const {
    const int outcomes = game_.encoding().outcomes;
    const auto& chances = record_.expected_chances();
    if (std::cmp_greater((index + 1) * outcomes, chances.size()))
      return nullptr;
    Outcome expected;
    std::copy_n(chances.begin() + (index * outcomes), outcomes,
                expected.chances.begin());
    if (expected.chances == Outcome().chances) return nullptr;

    Json opinion = {{"value", game_.Value(expected)},
                    {"moves", ChoicesAt(index, state)}};
    if (game_.encoding().has_score &&
        std::cmp_less(index, record_.expected_scores_size()))
      opinion["lead"] = record_.expected_scores(index);
    return opinion;
  }

 private:
  Json ChoicesAt(size_t index, const State& state) const {
    Json choices = Json::array();
    for (const auto& [share, move] : SharesAt(index, state)) {
      if (choices.size() == kChoicesShown || share < kLeastShareShown) break;
      choices.push_back(PlayJson(state, move));
      choices.back()["share"] = share;
    }
    return choices;
  }

  // The largest first.
  std::vector<std::pair<double, Move>> SharesAt(size_t index,
                                                const State& state) const {
    const auto& indices = record_.policy_indices();
    const auto& weights = record_.policy_weights();
    if (index + 1 >= starts_.size() || indices.size() != weights.size() ||
        std::cmp_greater(starts_[index + 1], indices.size()))
      return {};
    const size_t first = starts_[index];
    const size_t last = starts_[index + 1];
    const double total =
        std::accumulate(weights.begin() + first, weights.begin() + last, 0.0);
    if (total == 0 || game_.encoding().policy_size() == 0) return {};

    std::vector<std::pair<double, Move>> shares;
    std::vector<Move> room(game_.max_legal_moves());
    for (const Move move : state.LegalMoves(room)) {
      for (size_t entry = first; entry < last; ++entry) {
        if (std::cmp_equal(indices[entry], state.PolicyIndex(move)))
          shares.emplace_back(weights[entry] / total, move);
      }
    }
    std::ranges::sort(shares, std::greater());
    return shares;
  }

  const Game& game_;
  const v1::GameRecord& record_;
  std::vector<size_t> starts_;  // Of each move's policy, and then the end.
};

search::SearchLimits OpinionLimits(const Game& game) {
  constexpr absl::Duration kLongest = absl::Seconds(1);
  if (search::HasDice(game))
    return {
        .visits = search::SearchLimits::kEndless, .time = kLongest, .ply = 1};
  return {.visits = game.suits_alpha_beta() ? 10'000 : 400, .time = kLongest};
}

}  // namespace

Json PlayJson(const State& state, Move move) {
  return {{"side", SideOf(state.turn())},
          {"name", state.FormatMove(move)},
          {"dice", state.view().DiceAt(state)},
          {"steps", StepsJson(state.view().StepsOf(state, move))}};
}

Json ResultJson(const engine::GameSession& session) {
  const auto result = session.result();
  if (!result) return nullptr;
  Json json = {
      {"winner", nullptr}, {"text", "A draw"}, {"reason", result->reason}};
  if (!result->winner) return json;
  const State& end = session.state();
  const int side = SideOf(*result->winner);
  std::string how = " by resignation";
  if (!result->resigned) {
    how = end.view().Margin(end, result->margin);
  } else if (result->margin > 0) {
    how.insert(0, " " + Counted(result->margin, "point", "points"));
  }
  json["winner"] = side;
  json["text"] = absl::StrCat(end.view().Sides(end)[side], " wins", how);
  return json;
}

absl::StatusOr<Json> PlayStateJson(const engine::GameSession& session,
                                   std::span<const BoardStep> steps) {
  Json plays = Json::array();
  session.ForEachPlay([&](size_t index, const State& before, Move move) {
    plays.push_back(PlayJson(before, move));
    if (const auto points = session.PointsInMatch(index))
      plays.back()["points"] = *points;
  });
  const State& state = session.state();
  Json json = {{"board", state.view().Draw(state)},
               {"plays", std::move(plays)},
               {"result", ResultJson(session)},
               {"turn", nullptr},
               {"next", Json::array()},
               {"others", Json::array()},
               {"made", nullptr},
               {"refusal", nullptr}};
  if (session.over()) return json;

  absl::StatusOr<PartialMove> entry = state.view().Enter(state, steps);
  if (!entry.ok() && !steps.empty()) {
    json["refusal"] = entry.status().message();
    steps = steps.first(steps.size() - 1);
    entry = state.view().Enter(state, steps);
  }
  SPAR_RETURN_IF_ERROR(entry.status());
  json["board"] = std::move(entry->board);
  json["turn"] = SideOf(state.turn());
  json["next"] = StepsJson(entry->next);
  if (steps.empty()) json["others"] = MovesWithoutSteps(session);
  if (entry->move) json["made"] = state.FormatMove(*entry->move);
  return json;
}

absl::StatusOr<Json> OpinionJson(
    const std::shared_ptr<const Game>& game, const State& state,
    std::optional<Move> played,
    const std::shared_ptr<const net::Network>& network) {
  SPAR_ASSIGN_OR_RETURN(
      const engine::Ranking ranking,
      engine::RankMoves({game, network, OpinionLimits(*game), kChoicesShown},
                        state, played));

  // Only a tree search spends the most on the moves that it likes.
  const bool by_tree = !search::HasDice(*game) && !game->suits_alpha_beta();
  int visits = 0;
  for (const engine::RankedMove& move : ranking.moves) visits += move.visits;
  const float sign = state.turn() == Turn::kFirst ? 1 : -1;
  Json opinion = {{"value", sign * ranking.merit()}, {"moves", Json::array()}};
  if (ranking.lead) opinion["lead"] = sign * *ranking.lead;
  for (const engine::RankedMove& move : ranking.moves) {
    Json choice = PlayJson(state, move.move);
    choice["value"] = move.merit();
    if (move.ply) choice["ply"] = *move.ply;
    if (by_tree && visits > 0) choice["share"] = 1.0 * move.visits / visits;
    opinion["moves"].push_back(std::move(choice));
  }
  if (game->encoding().has_ownership) {
    SPAR_ASSIGN_OR_RETURN(opinion["ownership"],
                          engine::OwnershipOf(game, state, *network));
  }
  return opinion;
}

Json ReplayJson(const engine::GameSession& session,
                const v1::GameRecord& record) {
  const StoredSearch search(*session.game(), record);
  Json frames = Json::array();
  session.ForEachPlay([&](size_t index, const State& state, Move move) {
    frames.push_back({{"board", state.view().Draw(state)},
                      {"play", PlayJson(state, move)},
                      {"opinion", search.OpinionAt(index, state)}});
  });
  const State& end = session.state();
  frames.push_back({{"board", end.view().Draw(end)},
                    {"play", nullptr},
                    {"opinion", nullptr}});

  Json replay = {
      {"frames", std::move(frames)},
      {"players", Json::array({session.transcript().first_player,
                               session.transcript().second_player})}};
  const Encoding& encoding = session.game()->encoding();
  if (encoding.has_ownership && end.turn() == Turn::kOver) {
    std::vector<int8_t> owners(encoding.points());
    end.Ownership(owners);
    replay["owners"] = owners;
  }
  return replay;
}

}  // namespace spar::web
