#include "games/backgammon/records/mat.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/backgammon/backgammon.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/notation.h"
#include "games/backgammon/position.h"
#include "games/backgammon/records/score_sheet.h"
#include "games/excerpt.h"
#include "games/formats/text.h"

namespace spar::backgammon {
namespace {

// A cell that is alone in its row, and indented so far, is the right one.
constexpr size_t kRightColumn = 16;

struct Keyword {
  std::string_view word;
  std::optional<Entry::Kind> kind;  // None if the winner's cell says it all.
};

constexpr std::array<Keyword, 11> kKeywords = {{
    {"doubles", Entry::Kind::kDouble},
    {"beavers", Entry::Kind::kDouble},
    {"raccoons", Entry::Kind::kDouble},
    {"takes", Entry::Kind::kTake},
    {"accepts", Entry::Kind::kTake},
    {"drops", Entry::Kind::kDrop},
    {"passes", Entry::Kind::kDrop},
    {"rejects", Entry::Kind::kDrop},
    {"wins", Entry::Kind::kWin},
    {"losses", std::nullopt},
    {"resigns", std::nullopt},
}};

const Keyword* FindKeyword(std::string_view word) {
  for (const Keyword& keyword : kKeywords) {
    if (absl::EqualsIgnoreCase(word, keyword.word)) return &keyword;
  }
  return nullptr;
}

bool BeginsWithDice(std::string_view text) {
  return text.size() >= 3 && text[2] == ':';
}

// The columns vary in width, so a cell is known by its first word.
std::pair<std::string_view, std::string_view> SplitCells(std::string_view row) {
  bool first = true;
  for (const std::string_view word :
       absl::StrSplit(row, ' ', absl::SkipEmpty())) {
    const size_t column = word.data() - row.data();
    if (std::exchange(first, false)
            ? column >= kRightColumn
            : BeginsWithDice(word) || FindKeyword(word) != nullptr) {
      return {row.substr(0, column), row.substr(column)};
    }
  }
  return {row, ""};
}

absl::StatusOr<std::optional<Entry>> ParseCell(std::string_view cell) {
  cell = absl::StripAsciiWhitespace(cell);
  if (cell.empty()) return std::nullopt;
  if (BeginsWithDice(cell)) {
    std::string_view play = absl::StripAsciiWhitespace(cell.substr(3));
    if (absl::EqualsIgnoreCase(play, "cannot move") || play.starts_with("???"))
      play = "";
    return Entry{.dice = ToUtf8Line(cell.substr(0, 2)),
                 .play = std::string(play)};
  }
  const std::pair<std::string_view, std::string_view> words =
      absl::StrSplit(cell, ' ', absl::SkipEmpty());
  if (const Keyword* keyword = FindKeyword(words.first)) {
    if (!keyword->kind) return std::nullopt;
    Entry entry = {.kind = *keyword->kind};
    if (entry.kind != Entry::Kind::kWin ||
        absl::SimpleAtoi(words.second, &entry.points)) {
      return entry;
    }
  }
  return BadInput("'", Excerpt(cell),
                  "' is not like 31: 8/5 6/5, Doubles, Takes, Drops or Wins 1 "
                  "point");
}

// The entries in one row, less its number: " 41: 6/5 5/1*  62:". They get their
// kinds, sides and contents, but not their places.
absl::StatusOr<std::vector<Entry>> ParseMatRow(std::string_view row) {
  const auto [left, right] = SplitCells(row);
  std::vector<Entry> entries;
  for (const int side : {0, 1}) {
    SPAR_ASSIGN_OR_RETURN(std::optional<Entry> entry,
                          ParseCell(side == 0 ? left : right));
    if (entry) entries.emplace_back(*std::move(entry)).side = side;
  }
  return entries;
}

// Each game copies its match's tags.
constexpr size_t kMaxTags = 100;
constexpr size_t kMaxTagBytes = 1000;
constexpr size_t kMaxLineBytes = 10'000;
// Far more than the plays and doubles of the longest game.
constexpr size_t kMaxEntries = 10'000;

auto LinesOf(std::string_view text) {
  return absl::StrSplit(text, absl::StrContains(text, '\n') ? '\n' : '\r');
}

// Removes the number from the front of the text, if there is one.
std::optional<int> ConsumeNumber(std::string_view& text) {
  const std::string_view rest = absl::StripLeadingAsciiWhitespace(text);
  const std::string_view digits =
      rest.substr(0, rest.find_first_not_of("0123456789"));
  int number = 0;
  if (!absl::SimpleAtoi(digits, &number)) return std::nullopt;
  text = rest.substr(digits.size());
  return number;
}

// These four take a line with no white space around it.

bool IsComment(std::string_view line) {
  return line.starts_with(';') || line.starts_with('#');
}

std::optional<int> MatchLengthOf(std::string_view line) {
  const std::optional<int> length = ConsumeNumber(line);
  return absl::StartsWithIgnoreCase(line, " point match") ? length
                                                          : std::nullopt;
}

bool BeginsGame(std::string_view line) {
  return absl::ConsumePrefix(&line, "Game ") && ConsumeNumber(line);
}

// As in: ; [Event "Club night"]
std::optional<Tag> TagOf(std::string_view comment) {
  std::string_view text = absl::StripLeadingAsciiWhitespace(comment.substr(1));
  if (text.size() > kMaxTagBytes || !absl::ConsumePrefix(&text, "[") ||
      !absl::ConsumeSuffix(&text, "\"]")) {
    return std::nullopt;
  }
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(text, absl::MaxSplits(" \"", 1));
  return Tag{parts.first, parts.second};
}

// As in "Ann : 2      Bob : 0". A colon in a name has no number after it.
bool ParseHeading(std::string_view line, ScoreSheet& sheet) {
  for (const int side : {0, 1}) {
    std::optional<int> score;
    for (size_t colon = line.find(':'); !score;
         colon = line.find(':', colon + 1)) {
      if (colon == std::string_view::npos) return false;
      std::string_view rest = line.substr(colon + 1);
      score = ConsumeNumber(rest);
      if (!score) continue;
      sheet.players[side] = absl::StripAsciiWhitespace(line.substr(0, colon));
      sheet.standing.score[side] = *score;
      line = rest;
    }
  }
  return true;
}

// The format need not say whether the cube is in use.
bool HasDoubles(std::string_view text) {
  for (const std::string_view line : LinesOf(text)) {
    std::string_view row = line.substr(0, kMaxLineBytes);
    if (ConsumeNumber(row) && row.starts_with(')') &&
        absl::StrContainsIgnoreCase(row, "doubles"))
      return true;
  }
  return false;
}

class MatParser {
 public:
  MatParser(const RecordFile& file, RecordSink sink)
      : file_(file.name),
        options_(file.options),
        sink_(sink),
        has_doubles_(HasDoubles(file.text)) {}

  absl::Status ReadLine(std::string_view written) {
    ++line_;
    const std::string plain = ToUtf8Line(absl::StrReplaceAll(
        written.substr(0, kMaxLineBytes), {{"\t", "        "}}));
    // Files that were joined have a byte-order mark at each seam.
    const std::string_view line = absl::StripPrefix(plain, kByteOrderMark);
    const std::string_view text = absl::StripAsciiWhitespace(line);
    if (written.size() > kMaxLineBytes && sheet_ && !IsComment(text))
      Fail(0, absl::StrCat("a line has at most ", kMaxLineBytes, " bytes"));
    if (text.empty()) return absl::OkStatus();
    if (std::exchange(heading_is_next_, false)) {
      if (ParseHeading(text, *sheet_)) return absl::OkStatus();
      Fail(0, "the players and scores are missing, as in Ann : 0  Bob : 0");
    }
    if (IsComment(text)) {
      const std::optional<Tag> tag = TagOf(text);
      if (tag && next_tags_.size() < kMaxTags) next_tags_.push_back(*tag);
    } else if (const std::optional<int> length = MatchLengthOf(text)) {
      SPAR_RETURN_IF_ERROR(EndGame());
      length_ = *length;
      tags_ = std::exchange(next_tags_, {});
      crawford_is_over_ = false;
    } else if (BeginsGame(text)) {
      SPAR_RETURN_IF_ERROR(EndGame());
      BeginGame();
    } else if (sheet_ && error_.ok()) {
      ReadRow(line);
    }
    return absl::OkStatus();
  }

  absl::Status EndGame() {
    std::optional<ScoreSheet> sheet = std::exchange(sheet_, std::nullopt);
    if (!sheet) return absl::OkStatus();
    if (std::ranges::max(sheet->standing.score) == length_ - 1)
      sheet->standing.crawford = !std::exchange(crawford_is_over_, true);
    if (!error_.ok()) return sink_(std::exchange(error_, absl::OkStatus()));
    return sink_(CheckSheet(file_, *sheet, options_));
  }

 private:
  void BeginGame() {
    sheet_ = ScoreSheet();
    sheet_->number = ++games_;
    sheet_->line = line_;
    sheet_->rules.match_length = length_;
    sheet_->rules.cube = has_doubles_;
    sheet_->tags = tags_;
    heading_is_next_ = true;
    for (const auto& [name, value] : tags_) {
      if (name == "Rules" && value == "book") sheet_->rules.book = true;
      if (name == "CubeLimit") sheet_->rules.cube = value != "1";
      if (name == "Jacoby") sheet_->rules.jacoby = value == "On";
      if (name == "Crawford" && value == "Off") crawford_is_over_ = true;
      if (name == "Variation" && !absl::EqualsIgnoreCase(value, "backgammon"))
        Fail(0, absl::StrCat("this is ", Excerpt(value), ", not backgammon"));
      if (name == "SetUp") SetUp(value);
    }
    // Only a match's first game begins there.
    std::erase_if(tags_, [](const Tag& tag) { return tag.name == "SetUp"; });
  }

  void SetUp(std::string_view position_id) {
    const absl::StatusOr<Board> board = ParsePositionId(position_id);
    if (board.ok()) {
      sheet_->set_up = *board;
    } else {
      Fail(0, board.status().message());
    }
  }

  void ReadRow(std::string_view line) {
    std::string_view row = line;
    std::optional<int> number = ConsumeNumber(row);
    if (!number || !absl::ConsumePrefix(&row, ")")) {
      number = 0;
      row = line;
    }
    absl::StatusOr<std::vector<Entry>> entries = ParseMatRow(row);
    if (!entries.ok()) {
      Fail(*number, entries.status().message());
      return;
    }
    for (Entry& entry : *entries) {
      entry.line = line_;
      entry.number = *number;
      sheet_->entries.push_back(std::move(entry));
    }
    if (sheet_->entries.size() > kMaxEntries)
      Fail(*number,
           absl::StrCat("a game has at most ", kMaxEntries, " entries"));
  }

  void Fail(int move, std::string_view cause) {
    error_.Update(RecordError(file_, line_, games_, move, cause));
  }

  std::string_view file_;
  const RecordOptions& options_;
  RecordSink sink_;
  bool has_doubles_;
  bool crawford_is_over_ = false;
  int line_ = 0;
  int games_ = 0;
  int length_ = 0;
  std::vector<Tag> tags_;
  std::vector<Tag> next_tags_;  // For the match that is yet to begin.
  std::optional<ScoreSheet> sheet_;
  bool heading_is_next_ = false;
  absl::Status error_;  // The first in this game.
};

// Its mark is to begin, but for comments, as "7 point match" does.
Fit FitOfMat(const RecordFile& file) {
  for (std::string_view line : LinesOf(file.text)) {
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || IsComment(line)) continue;
    if (MatchLengthOf(line)) return Fit::kByMark;
    break;
  }
  return file.extension == ".mat" ? Fit::kByExtension : Fit::kNone;
}

absl::Status ReadMat(const RecordFile& file, RecordSink sink) {
  MatParser parser(file, sink);
  for (const std::string_view line : LinesOf(file.text))
    SPAR_RETURN_IF_ERROR(parser.ReadLine(line));
  return parser.EndGame();
}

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
  if (rules.cube && rules.match_length > 0) add("Crawford", "On");
  if (rules.cube && rules.match_length == 0)
    add("Jacoby", rules.jacoby ? "On" : "Off");
  if (rules.cube) add("CubeLimit", absl::StrCat(kMaxCube));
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

std::string CellOf(const Position& position, Move move) {
  if (move == kDouble)
    return absl::StrCat(" Doubles => ", 2 * position.standing().cube.value);
  if (position.doubled()) return move == kTake ? " Takes" : " Drops";
  return absl::StrCat(FormatDice(position.dice()), ": ",
                      FormatSteps(position.board(), move));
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

  void Add(const Position& position, Move move) {
    std::string cell = CellOf(position, move);
    if (position.turn() == on_left_) {
      left_ = std::move(cell);
    } else {
      EndRow(cell);
    }
  }

  // `points` are the first player's, and 0 in a game that has no winner.
  std::string Finish(int points, bool ends_match) {
    const bool left_won = (points > 0) == (on_left_ == Turn::kFirst);
    std::string wins =
        points == 0 ? ""
                    : absl::StrCat("Wins ", std::abs(points),
                                   std::abs(points) == 1 ? " point" : " points",
                                   ends_match ? " and the match" : "");
    // GNU Backgammon misreads a row that has nothing but a short left cell.
    if (!left_.empty()) EndRow(left_won ? "" : " " + std::exchange(wins, ""));
    if (!wins.empty()) {
      absl::StrAppend(&text_, std::string(left_won ? 6 : kLeftWidth + 7, ' '),
                      wins, "\n");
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

RecordReader MatReader() { return {FitOfMat, ReadMat}; }

std::string FormatMat(const Rules& rules, const Transcript& transcript) {
  Position position = StartOfTranscript(rules, transcript);
  const bool is_match = position.rules().match_length > 0;
  std::string text = Preamble(transcript, position);
  int number = 1;
  Columns game(number, transcript, position);
  for (const Move move : transcript.moves) {
    if (position.turn() != Turn::kChance && move != kRollAgain &&
        move != kNoDouble)
      game.Add(position, move);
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
