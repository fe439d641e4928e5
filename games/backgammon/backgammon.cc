#include "games/backgammon/backgammon.h"

#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/backgammon/bear_off.h"
#include "games/backgammon/features.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/plays.h"
#include "games/backgammon/position.h"
#include "games/backgammon/records/mat.h"
#include "games/backgammon/records/sgf_reader.h"
#include "games/backgammon/situation.h"

namespace spar::backgammon {
namespace {

// After a position ID, text such as "3-1" gets the error for dice, and anything
// longer that for a match ID.
constexpr size_t kLongestTryAtDice = 3;

// Only plays count towards the depth, and a turn with none ends a sequence.
uint64_t CountPlays(const Position& position, int depth) {
  if (depth == 0) return 1;
  const bool playing = position.dice() != Dice();
  std::array<Move, kMaxPlays> room;
  uint64_t count = 0;
  for (const Move move : position.LegalMoves(room)) {
    if (move == kNoPlay || move == kRollAgain || move == kDouble ||
        move == kDrop)
      continue;
    Position after = position;
    after.Play(move);
    count += CountPlays(after, playing ? depth - 1 : depth);
  }
  return count;
}

class MatFormat final : public RecordFormat {
 public:
  std::string_view extension() const override { return "mat"; }

  absl::StatusOr<std::string> Annotate(
      const Record& /*record*/,
      std::span<const Annotation> /*annotations*/) const override {
    return BadInput("a .mat file has no place for marks");
  }

  absl::StatusOr<RecordSummary> Summarise(
      const Record& record,
      std::optional<std::string_view> dead) const override {
    SPAR_RETURN_IF_ERROR(RecordFormat::Summarise(record, dead).status());
    const Tally& tally = record.tally.value();
    return RecordSummary{
        .moves = tally.plays,
        .final = tally.final,
        .text = absl::StrCat(" to ", tally.final, "; score ", tally.score[0],
                             "-", tally.score[1]),
        .fields = {{"points", tally.points},
                   {"match_score", tally.score},
                   {"ending", tally.ending},
                   {"doubles", tally.doubles}}};
  }
};

class Backgammon final : public Game {
 public:
  explicit Backgammon(const Rules& rules) : rules_(rules) {}

  std::string name() const override { return FormatRules(rules_); }
  std::string_view family() const override { return "backgammon"; }
  std::string trained_as() const override {
    return FormatRules({.book = rules_.book});
  }
  bool for_points() const override { return true; }

  const Encoding& encoding() const override { return kEncoding; }
  std::span<const Symmetry> symmetries() const override {
    return {&identity_, 1};
  }
  int max_legal_moves() const override { return kMaxPlays; }
  int max_length() const override {
    const int games = std::max((2 * rules_.match_length) - 1, 1);
    return games * (rules_.cube ? 4 : 2) * (kMaxPlaysInGame + 1);
  }

  std::unique_ptr<State> Start() const override {
    return std::make_unique<Position>(rules_);
  }
  absl::StatusOr<std::unique_ptr<State>> ParsePosition(
      std::string_view text) const override {
    text = absl::StripAsciiWhitespace(text);
    if (text.empty()) return Start();
    if (IsXgid(text)) {
      SPAR_ASSIGN_OR_RETURN(const Situation situation, ParseXgid(text));
      return SetUp(situation);
    }
    const size_t colon = text.find(':');
    SPAR_ASSIGN_OR_RETURN(const Board board,
                          ParsePositionId(text.substr(0, colon)));
    auto position = std::make_unique<Position>(rules_, board);
    if (colon == std::string_view::npos) return position;
    const std::string_view rest = text.substr(colon + 1);
    if (rest.size() > kLongestTryAtDice) {
      SPAR_ASSIGN_OR_RETURN(const Situation situation,
                            ParseMatchId(rest, board));
      return SetUp(situation);
    }
    if (position->cube_decision()) position->Play(kNoDouble);
    SPAR_ASSIGN_OR_RETURN(const Move dice, position->ParseMove(rest));
    position->Play(dice);
    return position;
  }
  // The dice bring variety enough.
  std::vector<Move> RandomOpening(Random& /*random*/) const override {
    return {};
  }

  EndgameTables* endgame_tables() const override { return &BearOffTable(); }

  uint64_t CountSequences(const State& state, int depth) const override {
    return CountPlays(static_cast<const Position&>(state), depth);
  }

  float Value(const Outcome& outcome) const override {
    const auto& chances = outcome.chances;
    return (3 * (chances[0] - chances[5])) + (2 * (chances[1] - chances[4])) +
           (chances[2] - chances[3]);
  }

  float RoundUtility(const State& root, const State& leaf,
                     const Outcome& outcome) const override {
    const auto& position = static_cast<const Position&>(root);
    if (!position.in_match() && !position.rules().cube) return Value(outcome);
    return static_cast<float>(
        position.UtilityOf(static_cast<const Position&>(leaf), outcome));
  }
  Outcome Conceded(const State& state, Turn loser) const override {
    const int points =
        static_cast<const Position&>(state).PointsConcededBy(loser);
    return Worth(loser == Turn::kSecond ? points : -points);
  }

  std::string FormatRecord(const Transcript& transcript) const override {
    return FormatMat(rules_, transcript);
  }
  const RecordFormat& record_format() const override {
    static const MatFormat kFormat;
    return kFormat;
  }

 private:
  // An ID brings the cube, and its own match unless this game names another.
  absl::StatusOr<std::unique_ptr<State>> SetUp(
      const Situation& situation) const {
    const int length = situation.match_length;
    if (rules_.match_length != 0 && rules_.match_length != length) {
      return BadInput("the position is from ",
                      length == 0 ? "a game for money"
                                  : absl::StrCat("a match to ", length),
                      ", not from ", name(),
                      "; leave out match=", rules_.match_length);
    }
    return std::make_unique<Position>(PositionIn(situation, rules_));
  }

  Rules rules_;
  Symmetry identity_;
};

absl::StatusOr<std::shared_ptr<const Game>> NamedBackgammon(
    std::string_view name) {
  SPAR_ASSIGN_OR_RETURN(const Rules rules, ParseRules(name));
  return MakeBackgammon(rules);
}

}  // namespace

GameModule Module() {
  return {.families = {"backgammon"},
          .make = NamedBackgammon,
          .examples = {"backgammon", "backgammon,rules=book",
                       "backgammon,match=3", "backgammon,cube=yes,jacoby=yes",
                       "backgammon,cube=yes,match=5"},
          .readers = {MatReader()},
          .sgf = {"backgammon", "6", ReadSgf}};
}

std::shared_ptr<const Game> MakeBackgammon(const Rules& rules) {
  return std::make_shared<Backgammon>(rules);
}

}  // namespace spar::backgammon
