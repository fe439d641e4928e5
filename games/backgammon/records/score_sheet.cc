#include "games/backgammon/records/score_sheet.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/backgammon/backgammon.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/notation.h"
#include "games/backgammon/plays.h"
#include "games/excerpt.h"

namespace spar::backgammon {
namespace {

constexpr int kMaxScore = 1'000'000'000;

// Whether the game begins as the rules have it, with a die from each side.
bool OpensWithRoll(const ScoreSheet& sheet) {
  if (sheet.set_up || sheet.entries.empty()) return false;
  const absl::StatusOr<Dice> dice = ParseDice(sheet.entries.front().dice);
  return dice.ok() && dice->first != dice->second;
}

// Follows one game, entry by entry.
class Referee {
 public:
  Referee(const ScoreSheet& sheet, const Position& start)
      : sheet_(sheet), position_(start), cube_(sheet.standing.cube.value) {
    tally_.final = FormatPositionId(start.board());
  }

  absl::Status Hear(const Entry& entry) {
    if (entry.kind == Entry::Kind::kWin) return Win(entry);
    // Only the winner may be named after a roll that was not played.
    SPAR_RETURN_IF_ERROR(unplayed_);
    if (tally_.points != 0) return BadInput("the game is already over");
    if (entry.kind == Entry::Kind::kPlay) return Play(entry);
    if (entry.kind == Entry::Kind::kDouble) return Double(entry.side);
    if (doubler_ != 1 - entry.side)
      return BadInput(NameOf(entry.side), " has not been doubled");
    if (entry.kind == Entry::Kind::kTake) {
      Take();
    } else {
      if (position_.doubled()) Add(kDrop);
      End(1 - entry.side, cube_, "drop");
    }
    return absl::OkStatus();
  }

  // Whether the last roll could have been played, and was not.
  bool awaits_play() const { return !unplayed_.ok(); }
  const std::vector<Move>& moves() const { return moves_; }

  Tally tally() const {
    Tally tally = tally_;
    tally.score = sheet_.standing.score;
    tally.score[tally.points > 0 ? 0 : 1] += std::abs(tally.points);
    return tally;
  }

 private:
  absl::Status Play(const Entry& entry) {
    if (doubler_ && !beavered_) return BadInput("the double has no answer");
    if (doubler_) Take();
    const bool opening = moves_.empty() && OpensWithRoll(sheet_);
    if (!opening) SPAR_RETURN_IF_ERROR(CheckOnRoll(entry.side));
    SPAR_ASSIGN_OR_RETURN(Dice dice, ParseDice(entry.dice));
    if (dice.first == dice.second && moves_.empty() && !sheet_.set_up &&
        !position_.rules().book)
      return BadInput("only the book's rules let a game open with ",
                      entry.dice);
    dice = HigherFirst(dice);
    if (opening && entry.side == 1) std::swap(dice.first, dice.second);
    const Move rolled = MakeRoll(dice);

    if (position_.cube_decision()) Add(kNoDouble);
    position_.Play(rolled);
    const absl::StatusOr<Move> play = position_.ParseMove(entry.play);
    if (!play.ok() && entry.play.empty()) {
      unplayed_ = BadInput(NameOf(entry.side), " did not play ", entry.dice,
                           ", though a checker could move");
      return absl::OkStatus();
    }
    SPAR_RETURN_IF_ERROR(play.status());
    moves_.insert(moves_.end(), {rolled, *play});
    ++tally_.plays;
    tally_.final = FormatPositionId(After(position_.board(), *play).Turned());
    position_.Play(*play);
    if (const std::optional<Outcome> result = position_.RoundResult()) {
      const int points = static_cast<int>(result->score);
      End(points > 0 ? 0 : 1, std::abs(points), "out");
    }
    return absl::OkStatus();
  }

  // A double in answer to a double is a beaver, which takes the first.
  absl::Status Double(int side) {
    beavered_ = doubler_ == 1 - side;
    if (beavered_) Take();
    if (doubler_) return BadInput("the double has no answer");
    if (!beavered_) SPAR_RETURN_IF_ERROR(CheckOnRoll(side));
    if (cube_ >= kMaxRecordedCube)
      return BadInput("the cube goes beyond ", kMaxRecordedCube);
    if (!beavered_) Add(kDouble);
    doubler_ = side;
    ++tally_.doubles;
    return absl::OkStatus();
  }

  void Add(Move action) {
    moves_.push_back(action);
    position_.Play(action);
  }

  void Take() {
    Add(position_.doubled() ? kTake : kBeaver);
    cube_ *= 2;
    doubler_.reset();
  }

  // The points stand as written, for house rules may have changed them.
  absl::Status Win(const Entry& entry) {
    if (entry.points < 1 || entry.points > 3 * kMaxRecordedCube)
      return BadInput("a game cannot be worth ", entry.points, " points");
    if (tally_.points != 0 && (tally_.points > 0) != (entry.side == 0)) {
      return BadInput("the points go to ", NameOf(entry.side),
                      ", who lost the game");
    }
    End(entry.side, entry.points,
        tally_.points != 0 ? tally_.ending : "resign");
    return absl::OkStatus();
  }

  void End(int winner, int points, std::string ending) {
    tally_.points = winner == 0 ? points : -points;
    tally_.ending = std::move(ending);
  }

  absl::Status CheckOnRoll(int side) const {
    if ((position_.roller() == Turn::kFirst) == (side == 0))
      return absl::OkStatus();
    return BadInput(NameOf(side), " is not on roll");
  }

  std::string NameOf(int side) const {
    if (!sheet_.players[side].empty()) return Excerpt(sheet_.players[side]);
    return side == 0 ? "the first player" : "the second player";
  }

  const ScoreSheet& sheet_;
  Position position_;
  int cube_;
  std::optional<int> doubler_;  // While a double awaits its answer.
  bool beavered_ = false;       // A beaver may be taken by playing on.
  absl::Status unplayed_;
  std::vector<Move> moves_;
  Tally tally_;
};

bool HasDouble(const ScoreSheet& sheet) {
  return std::ranges::count(sheet.entries, Entry::Kind::kDouble, &Entry::kind) >
         0;
}

absl::StatusOr<Rules> RulesFor(const ScoreSheet& sheet,
                               const RecordOptions& options) {
  Rules rules = sheet.rules;
  if (options.game) {
    if (options.game->family() != "backgammon")
      return BadInput("this is backgammon, not ", options.game->name());
    SPAR_ASSIGN_OR_RETURN(rules, ParseRules(options.game->name()));
  }
  if (!rules.cube) rules.jacoby = sheet.rules.jacoby;
  rules.cube |=
      sheet.rules.cube || sheet.standing.cube.value > 1 || HasDouble(sheet);
  rules.jacoby &= rules.cube && rules.match_length == 0;
  return rules;
}

// Whoever has the first entry won the opening roll.
absl::StatusOr<Position> StartOf(const ScoreSheet& sheet,
                                 const RecordOptions& options) {
  SPAR_ASSIGN_OR_RETURN(const Rules rules, RulesFor(sheet, options));
  const int length = rules.match_length;
  if (length < 0 || length > kMaxMatchLength)
    return BadInput("a match is to 1 to ", kMaxMatchLength, " points");
  Standing standing = sheet.standing;
  const auto [low, high] = std::ranges::minmax(standing.score);
  if (low < 0 || high >= (length > 0 ? length : kMaxScore)) {
    return BadInput("no game of ", FormatRules(rules), " begins at ",
                    standing.score[0], "-", standing.score[1]);
  }
  if (standing.cube.value < 1 || standing.cube.value > kMaxRecordedCube)
    return BadInput("the cube cannot stand at ", standing.cube.value);
  standing.crawford &= rules.cube && high == length - 1 && !HasDouble(sheet);
  if (OpensWithRoll(sheet)) return Position(rules, standing);
  SPAR_ASSIGN_OR_RETURN(const Board board,
                        Completed(sheet.set_up.value_or(Board())));
  if (board.own[kOff] == kCheckers || board.enemy[kOff] == kCheckers)
    return BadInput("the set-up leaves a side no checkers");
  if (sheet.entries.empty() || sheet.entries.front().side == 0)
    return Position(rules, board, Turn::kFirst, standing);
  return Position(rules, board.Turned(), Turn::kSecond, standing);
}

std::string ResultOf(const Tally& tally) {
  if (tally.points == 0) return "*";
  return absl::StrCat(tally.points > 0 ? "W+" : "B+", std::abs(tally.points),
                      tally.ending == "resign" ? "R" : "");
}

}  // namespace

absl::StatusOr<Record> CheckSheet(std::string_view file,
                                  const ScoreSheet& sheet,
                                  const RecordOptions& options) {
  const absl::StatusOr<Position> start = StartOf(sheet, options);
  if (!start.ok()) {
    return RecordError(file, sheet.line, sheet.number, 0,
                       start.status().message());
  }
  Referee referee(sheet, *start);
  const Entry* blamed = nullptr;
  for (const Entry& entry : sheet.entries) {
    if (!referee.awaits_play()) blamed = &entry;
    if (const absl::Status status = referee.Hear(entry); !status.ok()) {
      return RecordError(file, blamed->line, sheet.number, blamed->number,
                         status.message());
    }
  }
  return Record{.number = sheet.number,
                .line = sheet.line,
                .game = MakeBackgammon(start->rules()),
                .start = start->Clone(),
                .moves = referee.moves(),
                .first_player = sheet.players[0],
                .second_player = sheet.players[1],
                .result = ResultOf(referee.tally()),
                .tags = sheet.tags,
                .tally = referee.tally()};
}

}  // namespace spar::backgammon
