#include "games/go/go.h"

#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/go/features.h"
#include "games/go/notation.h"
#include "games/go/position.h"
#include "games/go/records/move_list.h"
#include "games/go/records/record_count.h"
#include "games/go/records/server_record.h"
#include "games/go/records/sgf.h"
#include "games/go/records/sgf_reader.h"
#include "games/go/scoring/count.h"

namespace spar::go {
namespace {

// The most that a large lead adds to the utility of a win. It keeps play
// sensible once a game is decided, which keeps the training targets useful.
constexpr float kScoreUtility = 0.5F;

std::vector<Symmetry> SquareSymmetries(int size) {
  std::vector<Symmetry> symmetries(8);
  for (int turns = 0; turns < 8; ++turns) {
    for (int point = 0; point < size * size; ++point) {
      int x = point % size;
      int y = point / size;
      if ((turns & 1) != 0) x = size - 1 - x;
      if ((turns & 2) != 0) y = size - 1 - y;
      if ((turns & 4) != 0) std::swap(x, y);
      symmetries[turns].points.push_back((y * size) + x);
    }
  }
  return symmetries;
}

// Without the digits that a float gains as a double.
double Points(float score) { return (std::round(score * 1e4) / 1e4) + 0.0; }

std::string Lead(float score) {
  return score == 0 ? "level" : FormatScore(score);
}

class SgfFormat final : public RecordFormat {
 public:
  absl::StatusOr<std::string> Annotate(
      const Record& record,
      std::span<const Annotation> annotations) const override {
    return FormatAnnotatedSgf(record, annotations);
  }

  absl::StatusOr<RecordSummary> Summarise(
      const Record& record,
      std::optional<std::string_view> named_dead) const override {
    const Rules& rules = *RulesOf(*record.game);
    SPAR_ASSIGN_OR_RETURN(
        const std::vector<Move> dead,
        named_dead ? ParsePointList(rules, *named_dead) : record.dead);
    SPAR_ASSIGN_OR_RETURN(const RecordCount count, CountRecord(record, dead));
    RecordSummary summary = *RecordFormat::Summarise(record, std::nullopt);
    summary.fields = {
        {"score", Points(count.score)},
        {"size", rules.size},
        {"komi",
         Points(rules.komi - static_cast<float>(count.handicap_points))},
        {"handicap_points", count.handicap_points},
        {"passes", count.passes},
        {"captures", count.captures},
        {"dead", FormatPointList(rules, count.dead)},
        {"area", Points(count.area)},
        {"territory", Points(count.territory)}};
    summary.text.clear();
    for (const auto& [name, value] : record.tags) {
      if (name != "notation") continue;
      summary.fields.emplace_back(name, value);
      summary.text = absl::StrCat(" in ", value, " notation");
    }
    absl::StrAppend(&summary.text, "; Black took ", count.captures[0],
                    " and White ", count.captures[1], "; ", Lead(count.score),
                    " as it stands");
    if (named_dead || !dead.empty()) {
      absl::StrAppend(&summary.text, "; with ", count.dead.size(), " dead, ",
                      Lead(count.territory), " by territory and ",
                      Lead(count.area), " by area");
    }
    return summary;
  }

  absl::Status CheckSetUp(const Game& game, const State& start) const override {
    const Rules& rules = *RulesOf(game);
    const auto& position = static_cast<const Position&>(start);
    if (position.rules().size != rules.size)
      return BadInput("its board has ", position.rules().size, " lines, not ",
                      rules.size);
    if (std::ssize(SetUpOf(position).black) < rules.handicap)
      return BadInput("it lacks the ", rules.handicap,
                      " stones of the handicap");
    return absl::OkStatus();
  }
};

class Go final : public Game {
 public:
  explicit Go(const Rules& rules)
      : rules_(rules),
        encoding_(MakeEncoding(rules.size, rules.scoring)),
        symmetries_(SquareSymmetries(rules.size)) {}

  const Rules& rules() const { return rules_; }

  std::string name() const override { return FormatRules(rules_); }
  std::string_view family() const override { return "go"; }
  bool any_board_size() const override { return true; }
  uint32_t count_version() const override {
    return rules_.scoring == Scoring::kTerritory ? 1 : 0;
  }
  const Encoding& encoding() const override { return encoding_; }
  std::optional<int> points_input() const override { return kKomi; }
  std::span<const Symmetry> symmetries() const override { return symmetries_; }
  int max_legal_moves() const override { return rules_.points() + 1; }
  int max_length() const override { return rules_.max_length(); }

  std::unique_ptr<State> Start() const override {
    return Position::Start(rules_);
  }

  // Extra moves are a free handicap, in a game that has none of its own.
  absl::StatusOr<std::unique_ptr<State>> StartWith(
      const Odds& odds) const override {
    Rules rules = rules_;
    rules.komi += odds.points;
    if (!(std::abs(rules.komi) <= kMaxKomi))
      return BadInput("a komi of ", rules.komi, " is out of range");
    if (odds.moves != 0) {
      if (rules.handicap > 0 || odds.moves < 0 ||
          odds.moves > rules.points() / 4)
        return BadInput(name(), " has no room for ", odds.moves,
                        " more stones");
      rules.handicap = odds.moves + 1;
      rules.placement = Placement::kFree;
    }
    return Position::Start(rules);
  }
  std::shared_ptr<const Game> GameAtOdds(const State& start) const override {
    return MakeGo(static_cast<const Position&>(start).rules());
  }
  absl::StatusOr<std::unique_ptr<State>> ParsePosition(
      std::string_view text) const override {
    return go::ParsePosition(rules_, text);
  }

  // One stone each, on the third line or above where the board allows.
  std::vector<Move> RandomOpening(Random& random) const override {
    const int margin =
        rules_.size >= 7 ? 2 : static_cast<int>(rules_.size >= 4);
    const int side = rules_.size - (2 * margin);
    const std::unique_ptr<Position> position = Position::Start(rules_);
    std::vector<Move> moves;
    // The players themselves place a free handicap.
    if (rules_.handicap > 0 && rules_.placement == Placement::kFree)
      return moves;
    while (moves.size() < 2) {
      const int inner = random.Below(side * side);
      const Move point =
          ((margin + (inner / side)) * rules_.size) + margin + (inner % side);
      if (!position->IsLegal(point)) continue;
      position->Play(point);
      moves.push_back(point);
    }
    return moves;
  }

  float Value(const Outcome& outcome) const override {
    return outcome.chances[0] - outcome.chances[1];
  }

  float Utility(const Outcome& outcome) const override {
    const float lead = outcome.score / (2 * static_cast<float>(rules_.size));
    return Value(outcome) +
           (kScoreUtility * lead / std::sqrt((lead * lead) + 1));
  }

  std::string FormatRecord(const Transcript& transcript) const override {
    return FormatSgf(rules_, transcript);
  }
  const RecordFormat& record_format() const override {
    static const SgfFormat kFormat;
    return kFormat;
  }

 private:
  Rules rules_;
  Encoding encoding_;
  std::vector<Symmetry> symmetries_;
};

absl::StatusOr<std::shared_ptr<const Game>> NamedGo(std::string_view name) {
  SPAR_ASSIGN_OR_RETURN(const Rules rules, ParseRules(name));
  return MakeGo(rules);
}

}  // namespace

GameModule Module() {
  return {
      .families = {"go"},
      .make = NamedGo,
      .names = "go2 to go19",
      .examples = {"go2", "go3", "go5,komi=-0.5", "go9", "go10", "go11,komi=0",
                   "go15", "go16", "go19", "go5,scoring=territory",
                   "go4,suicide=yes", "go3,ko=simple", "go4,ko=situational",
                   "go7,handicap=4", "go5,handicap=3,placement=free",
                   "go11,komi=0,scoring=territory,handicap=6,placement=book"},
      .readers = {ServerRecordReader(), MoveListReader()},
      .sgf = {"Go", "1", ReadSgf}};
}

std::shared_ptr<const Game> MakeGo(const Rules& rules) {
  return std::make_shared<Go>(rules);
}

const Rules* RulesOf(const Game& game) {
  const auto* go = dynamic_cast<const Go*>(&game);
  return go != nullptr ? &go->rules() : nullptr;
}

}  // namespace spar::go
