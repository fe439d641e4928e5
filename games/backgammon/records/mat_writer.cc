#include "games/backgammon/records/mat_writer.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "games/backgammon/backgammon.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/notation.h"
#include "games/backgammon/position.h"
#include "games/formats/text.h"

namespace spar::backgammon {
namespace {

constexpr int kLeftWidth = 27;

// Readers take a name to end at its first colon.
std::string NameInHeading(std::string_view player) {
  std::string name(absl::StripAsciiWhitespace(ToUtf8Line(player)));
  std::ranges::replace(name, ':', '_');
  return name.empty() ? "?" : name;
}

Position StartOfTranscript(const Rules& rules, const Transcript& transcript) {
  if (transcript.start.empty()) return Position(rules);
  return static_cast<const Position&>(
      *MakeBackgammon(rules)->ParsePosition(transcript.start).value());
}

std::string Preamble(const Transcript& transcript, const Position& start) {
  const Rules& rules = start.rules();
  std::string text;
  const auto add = [&text](std::string_view name, std::string_view value) {
    if (value.empty()) return;
    absl::StrAppend(&text, "; [", name, " \"",
                    absl::StrReplaceAll(ToUtf8Line(value), {{"\"", "'"}}),
                    "\"]\n");
  };
  add("Round", transcript.round);
  add("Remark", transcript.remark);
  if (rules.book) add("Rules", "book");
  if (!transcript.start.empty()) {
    const Board& board = start.board();
    add("SetUp",
        FormatPositionId(transcript.running_score.swapped ? board.Turned()
                                                          : board));
  }
  if (transcript.forfeited) add("Termination", "forfeit");
  if (transcript.judged_score) add("Termination", "adjudication");
  return absl::StrCat(text, text.empty() ? "" : "\n", " ", rules.match_length,
                      " point match\n\n");
}

// The two columns of one game.
class Columns {
 public:
  // `number` counts the games of a match, and not those for money.
  Columns(int number, const Transcript& transcript, const Position& start)
      : on_left_(transcript.running_score.swapped ? Turn::kSecond
                                                  : Turn::kFirst) {
    const RunningScore& running = transcript.running_score;
    const bool money = start.rules().match_length == 0;
    const auto heading = [&](int column) {
      const int side = running.swapped ? 1 - column : column;
      return absl::StrCat(NameInHeading(side == 0 ? transcript.first_player
                                                  : transcript.second_player),
                          " : ",
                          money ? running.points[column] : start.score()[side]);
    };
    absl::StrAppendFormat(&text_, " Game %d\n %-30s %s\n",
                          money ? running.games + 1 : number, heading(0),
                          heading(1));
  }

  void AddPlay(const Position& position, Move play) {
    std::string cell = absl::StrCat(FormatDice(position.dice()), ": ",
                                    FormatSteps(position.board(), play));
    if (position.turn() == on_left_) {
      left_ = std::move(cell);
    } else {
      EndRow(cell);
    }
  }

  // `points` are the first player's, and 0 in a game that has no winner.
  std::string Finish(int points, bool ends_match) {
    if (!left_.empty()) EndRow("");
    if (points != 0) {
      const bool left_won = (points > 0) == (on_left_ == Turn::kFirst);
      absl::StrAppend(&text_, std::string(left_won ? 6 : kLeftWidth + 7, ' '),
                      "Wins ", std::abs(points),
                      std::abs(points) == 1 ? " point" : " points",
                      ends_match ? " and the match" : "", "\n");
    }
    return text_ + "\n";
  }

 private:
  void EndRow(std::string_view right) {
    const std::string row = absl::StrFormat("%3d) %-*s %s", ++rows_, kLeftWidth,
                                            std::exchange(left_, ""), right);
    absl::StrAppend(&text_, absl::StripTrailingAsciiWhitespace(row), "\n");
  }

  Turn on_left_;
  std::string text_;
  std::string left_;  // Waiting for the right cell of its row.
  int rows_ = 0;
};

}  // namespace

std::string FormatMat(const Rules& rules, const Transcript& transcript) {
  Position position = StartOfTranscript(rules, transcript);
  const bool is_match = position.rules().match_length > 0;
  std::string text = Preamble(transcript, position);
  int number = 1;
  Columns game(number, transcript, position);
  for (const Move move : transcript.moves) {
    if (position.turn() != Turn::kChance && move != kThrowAgain)
      game.AddPlay(position, move);
    position.Play(move);
    const std::optional<Outcome> result = position.RoundResult();
    if (!result) continue;
    const bool over = position.turn() == Turn::kOver;
    text += game.Finish(static_cast<int>(result->score), is_match && over);
    if (over) return text;
    game = Columns(++number, transcript, position);
  }
  if (transcript.conceded_by == Turn::kOver) {
    const auto points =
        static_cast<int>(std::round(transcript.judged_score.value_or(0)));
    return text + game.Finish(points, is_match);
  }
  const int points = position.PointsConcededBy(transcript.conceded_by);
  return text +
         game.Finish(transcript.conceded_by == Turn::kSecond ? points : -points,
                     is_match);
}

}  // namespace spar::backgammon
