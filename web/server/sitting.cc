#include "web/server/sitting.h"

#include <limits>
#include <string>
#include <utility>

#include "base/random.h"
#include "base/status.h"
#include "web/server/thinking.h"

namespace spar::web {
namespace {

constexpr int64_t kLargestWhole = std::numeric_limits<uint32_t>::max();
constexpr int kLastPlace = 1000;
constexpr size_t kLongestMoveName = 100;

absl::StatusOr<int64_t> Whole(const Json& value, std::string_view name,
                              int64_t most) {
  if (value.is_number_unsigned() &&
      std::cmp_less_equal(value.get<uint64_t>(), most))
    return value.get<int64_t>();
  return BadInput(name, " must be a whole number from 0 to ", most);
}

absl::StatusOr<int64_t> WholeIn(const Json& request, const char* name,
                                int64_t most) {
  return request.contains(name) ? Whole(request[name], name, most) : 0;
}

absl::StatusOr<const Json*> ListIn(const Json& request, const char* name) {
  static const Json kEmpty = Json::array();
  if (!request.contains(name)) return &kEmpty;
  if (!request[name].is_array()) return BadInput(name, " must be a list");
  return &request[name];
}

absl::Status ThrowDice(Sitting& sitting) {
  GameLine& line = sitting.line;
  while (line.end().turn() == Turn::kChance) {
    std::vector<Move> room(line.game()->max_legal_moves());
    std::span<const Move> throws = line.end().LegalMoves(room);
    Random random(DeriveSeed(sitting.seed, line.transcript().moves.size()));
    for (float left = random.Uniform(); throws.size() > 1;
         throws = throws.subspan(1)) {
      left -= line.end().Chance(throws.front());
      if (left < 0) break;
    }
    SPAR_RETURN_IF_ERROR(line.Add(throws.front()));
  }
  return absl::OkStatus();
}

absl::Status PlayMoves(const Json& request, Sitting& sitting) {
  SPAR_ASSIGN_OR_RETURN(const Json* names, ListIn(request, "moves"));
  SPAR_RETURN_IF_ERROR(ThrowDice(sitting));
  for (const Json& name : *names) {
    const auto* text = name.get_ptr<const std::string*>();
    if (text == nullptr || text->size() > kLongestMoveName)
      return BadInput("each of moves must be the name of a move");
    SPAR_RETURN_IF_ERROR(sitting.CheckOpen());
    SPAR_ASSIGN_OR_RETURN(const Move move, sitting.line.end().ParseMove(*text));
    SPAR_RETURN_IF_ERROR(sitting.line.Add(move));
    SPAR_RETURN_IF_ERROR(ThrowDice(sitting));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Step>> StepsIn(const Json& request) {
  SPAR_ASSIGN_OR_RETURN(const Json* pairs, ListIn(request, "steps"));
  std::vector<Step> steps;
  for (const Json& pair : *pairs) {
    if (!pair.is_array() || pair.size() != 2)
      return BadInput("each of steps must be a pair of places");
    Step& step = steps.emplace_back();
    SPAR_ASSIGN_OR_RETURN(step.from, Whole(pair[0], "a place", kLastPlace));
    SPAR_ASSIGN_OR_RETURN(step.to, Whole(pair[1], "a place", kLastPlace));
  }
  return steps;
}

absl::StatusOr<GameLine> BeginAsAsked(const std::shared_ptr<const Game>& game,
                                      const Json& request, int side) {
  const BoardView& view = BoardView::Of(*game);
  SPAR_ASSIGN_OR_RETURN(
      const int level,
      WholeIn(request, "handicap", std::ssize(view.Handicaps(*game))));
  if (level == 0) return GameLine::Begin({game});
  return GameLine::Begin(view.WithHandicap(game, level, PlayerAt(1 - side)));
}

// Those that no gesture on the board makes, such as a pass.
Json MovesWithoutSteps(const GameLine& line) {
  Json names = Json::array();
  std::vector<Move> room(line.game()->max_legal_moves());
  for (const Move move : line.end().LegalMoves(room)) {
    if (line.view().StepsOf(line.end(), move).empty())
      names.push_back(line.end().FormatMove(move));
  }
  return names;
}

}  // namespace

absl::StatusOr<Sitting> Sitting::Parse(const std::shared_ptr<const Game>& game,
                                       std::string_view json) {
  const Json request = Json::parse(json, nullptr, /*allow_exceptions=*/false);
  if (!request.is_object()) return BadInput("the body must be a JSON object");
  SPAR_ASSIGN_OR_RETURN(const int side, WholeIn(request, "side", 1));
  SPAR_ASSIGN_OR_RETURN(GameLine line, BeginAsAsked(game, request, side));
  Sitting sitting = {std::move(line)};

  const std::vector<Strength> strengths = StrengthsFor(*game);
  SPAR_ASSIGN_OR_RETURN(const int strength, WholeIn(request, "strength",
                                                    std::ssize(strengths) - 1));
  sitting.limits = strengths[strength].limits;
  SPAR_ASSIGN_OR_RETURN(sitting.network,
                        WholeIn(request, "network", kLargestWhole));
  SPAR_ASSIGN_OR_RETURN(sitting.seed, WholeIn(request, "seed", kLargestWhole));
  SPAR_ASSIGN_OR_RETURN(sitting.steps, StepsIn(request));
  SPAR_RETURN_IF_ERROR(PlayMoves(request, sitting));

  Transcript& transcript = sitting.line.transcript();
  transcript.first_player = side == 0 ? "Human" : "Spar";
  transcript.second_player = side == 0 ? "Spar" : "Human";
  if (request.contains("resigned") && request["resigned"] == true &&
      sitting.CheckOpen().ok())
    transcript.conceded_by = PlayerAt(side);
  return sitting;
}

absl::Status Sitting::CheckOpen() const {
  if (line.end().turn() == Turn::kOver || line.end().stopped() ||
      line.transcript().conceded_by != Turn::kOver)
    return BadInput("the game is over");
  return absl::OkStatus();
}

absl::StatusOr<Json> Sitting::Table() const {
  Json plays = Json::array();
  line.ForEachPlay([&](size_t index, const State& state, Move move) {
    plays.push_back(line.Describe(state, move));
    if (const auto points = line.PointsInMatch(index))
      plays.back()["points"] = *points;
  });
  Json table = {{"board", line.view().Draw(line.end())},
                {"plays", std::move(plays)},
                {"result", line.Result()},
                {"turn", nullptr},
                {"next", Json::array()},
                {"others", Json::array()},
                {"made", nullptr}};
  if (!CheckOpen().ok()) return table;

  SPAR_ASSIGN_OR_RETURN(Entry entry, line.view().Enter(line.end(), steps));
  table["board"] = std::move(entry.board);
  table["turn"] = SideOf(line.end().turn());
  table["next"] = JsonOf(entry.next);
  if (steps.empty()) table["others"] = MovesWithoutSteps(line);
  if (entry.move) table["made"] = line.end().FormatMove(*entry.move);
  return table;
}

}  // namespace spar::web
