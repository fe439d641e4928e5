#include "web/server/run_games.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "learner/storage/stored_games.h"
#include "web/server/game_json.h"

namespace spar::web {
namespace {

constexpr int64_t kGamesListed = 50;

// The columns that GateGame reads.
constexpr std::string_view kGatePairs =
    R"(SELECT candidate, opponent, pair, first_moves, second_moves
       FROM pair_games JOIN matches ON match_id = id )";

void IgnoreDamage(std::string_view /*line*/) {}

absl::StatusOr<RunGame> SelfPlayGame(const RunFiles& run, int64_t number,
                                     const v1::GameRecord& record) {
  SPAR_ASSIGN_OR_RETURN(
      const auto start,
      run.game->StartWith({record.odds_points(), record.odds_moves()}));
  const std::shared_ptr<const Game> at_odds = run.game->GameAtOdds(*start);
  SPAR_ASSIGN_OR_RETURN(
      engine::GameSession line,
      engine::GameSession::Begin({at_odds ? at_odds : run.game}));
  for (const Move move : record.moves()) SPAR_RETURN_IF_ERROR(line.Add(move));
  if (record.count_version() < run.game->count_version())
    line.transcript().judged_score = record.result_score();
  line.transcript().first_player = line.transcript().second_player = "Spar";
  return RunGame{absl::StrCat("self-", number), absl::StrCat("Game ", number),
                 std::move(line), record};
}

// The candidate plays `side`.
absl::StatusOr<RunGame> GateGame(const RunFiles& run,
                                 const learner::Sqlite::Row& pair, int side) {
  SPAR_ASSIGN_OR_RETURN(engine::GameSession line,
                        engine::GameSession::Begin({run.game}));
  const std::string moves = pair.Text(3 + side);
  for (const auto word : absl::StrSplit(moves, ' ', absl::SkipEmpty())) {
    Move move = 0;
    if (!absl::SimpleAtoi(word, &move))
      return absl::DataLossError("a game at the gate is damaged");
    SPAR_RETURN_IF_ERROR(line.Add(move));
  }
  const int64_t first = pair.Integer(side);
  const int64_t second = pair.Integer(1 - side);
  line.transcript().first_player = absl::StrCat("Network ", first);
  line.transcript().second_player = absl::StrCat("Network ", second);
  return RunGame{
      absl::StrCat("gate-", pair.Integer(0), "-", pair.Integer(2), "-", side),
      absl::StrCat("Network ", first, " v ", second), std::move(line)};
}

absl::Status ForGatePairs(const RunFiles& run, std::string_view which,
                          learner::Sqlite::Values values,
                          const learner::Sqlite::RowVisitor& visit) {
  SPAR_ASSIGN_OR_RETURN(const auto database, run.OpenDatabase());
  return database->Query(absl::StrCat(kGatePairs, which), values, visit);
}

// The numbers after the kind in an ID, or none if one is no number.
std::vector<int64_t> NumbersIn(std::string_view id, std::string_view kind) {
  if (!id.starts_with(kind)) return {};
  std::vector<int64_t> numbers;
  for (const auto word : absl::StrSplit(id.substr(kind.size()), '-')) {
    if (!absl::SimpleAtoi(word, &numbers.emplace_back())) return {};
  }
  return numbers;
}

}  // namespace

absl::StatusOr<Json> ListSelfPlay(const RunFiles& run) {
  Json list = Json::array();
  int64_t seen = 0;
  SPAR_RETURN_IF_ERROR(learner::ReadStoredGames(
      learner::FileSystem::Real(), run.folder.games(),
      learner::GameOrder::kLatestFirst, IgnoreDamage,
      [&](int64_t number, const v1::GameRecord& record) {
        if (const auto game = SelfPlayGame(run, number, record); game.ok())
          list.push_back(EntryOf(*game));
        return ++seen < kGamesListed;
      }));
  return list;
}

absl::StatusOr<Json> ListGateGames(const RunFiles& run) {
  Json list = Json::array();
  SPAR_RETURN_IF_ERROR(ForGatePairs(
      run, "ORDER BY match_id DESC, pair LIMIT ?", {kGamesListed / 2},
      [&](const learner::Sqlite::Row& pair) {
        for (const int side : {0, 1}) {
          if (const auto game = GateGame(run, pair, side); game.ok())
            list.push_back(EntryOf(*game));
        }
      }));
  return list;
}

absl::StatusOr<RunGame> FindGame(const RunFiles& run, std::string_view id) {
  absl::StatusOr<RunGame> found =
      absl::NotFoundError(absl::StrCat("the run has no game ", id));
  if (const auto self = NumbersIn(id, "self-"); self.size() == 1) {
    SPAR_RETURN_IF_ERROR(learner::ReadStoredGamesFrom(
        learner::FileSystem::Real(), run.folder.games(), self[0], IgnoreDamage,
        [&](int64_t number, const v1::GameRecord& record) {
          if (number == self[0]) found = SelfPlayGame(run, number, record);
          return false;
        }));
  }
  if (const auto gate = NumbersIn(id, "gate-");
      gate.size() == 3 && gate[2] <= 1) {
    SPAR_RETURN_IF_ERROR(ForGatePairs(run, "WHERE candidate = ? AND pair = ?",
                                      {gate[0], gate[1]},
                                      [&](const learner::Sqlite::Row& pair) {
                                        found = GateGame(run, pair, gate[2]);
                                      }));
  }
  return found;
}

Json EntryOf(const RunGame& game) {
  int plays = 0;
  game.line.ForEachPlay([&plays](auto&&...) { ++plays; });
  return {{"id", game.id},
          {"title", game.title},
          {"plays", plays},
          {"result", ResultJson(game.line)}};
}

}  // namespace spar::web
