#include "games/go/records/move_list.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/excerpt.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/records/sgf_reader.h"
#include "games/go/rules.h"

namespace spar::go {
namespace {

// Three of the notations are those of H. F. Cheshire's "Goh or Wei Chi" (1911).
// Each parser gives nothing for text that names no point of the board.

struct Corner {
  bool right;
  bool bottom;
};

// The rank and the file count from 1 at the corner, up to `last`.
std::optional<Move> PointFrom(const Rules& rules, Corner corner, int rank,
                              int file, int last) {
  if (std::min(rank, file) < 1 || std::max(rank, file) > last)
    return std::nullopt;
  const int x = corner.right ? rules.size - file : file - 1;
  const int y = corner.bottom ? rules.size - rank : rank - 1;
  return (y * rules.size) + x;
}

int MiddleLine(const Rules& rules) { return (rules.size + 1) / 2; }

bool AllDigits(std::string_view text) {
  return std::ranges::all_of(text, absl::ascii_isdigit);
}

// Takes a number from 1 to 10 off the front, or else gives 0.
int TakeLineNumber(std::string_view& digits) {
  if (absl::ConsumePrefix(&digits, "10")) return 10;
  if (digits.empty()) return 0;
  const int number = digits.front() - '0';
  digits.remove_prefix(1);
  return number;
}

// The quarter, then the rank and the file from its edges, with 0 for 10: "124".
std::optional<Move> ParseEnglishPoint(const Rules& rules,
                                      std::string_view text) {
  if (text.size() != 3 || !AllDigits(text) || text[0] < '1' || text[0] > '4')
    return std::nullopt;
  const auto line = [](char digit) { return digit == '0' ? 10 : digit - '0'; };
  const Corner corner = {.right = text[0] >= '3',
                         .bottom = text[0] == '2' || text[0] == '4'};
  return PointFrom(rules, corner, line(text[1]), line(text[2]),
                   MiddleLine(rules));
}

// The file from the right, with an i, then the rank from the top: "b3".
std::optional<Move> ParseJapanesePoint(const Rules& rules,
                                       std::string_view text) {
  int rank = 0;
  if (text.empty() || !AllDigits(text.substr(1)) ||
      !absl::SimpleAtoi(text.substr(1), &rank))
    return std::nullopt;
  const int file = absl::ascii_tolower(text.front()) - 'a' + 1;
  return PointFrom(rules, {.right = true, .bottom = false}, rank, file,
                   rules.size);
}

// The quarter, then two numbers in a frame that turns with it: "B46", "D310".
std::optional<Move> ParseChinesePoint(const Rules& rules,
                                      std::string_view text) {
  if (text.empty()) return std::nullopt;
  const char quarter = absl::ascii_toupper(text.front());
  text.remove_prefix(1);
  if (quarter < 'A' || quarter > 'D' || !AllDigits(text)) return std::nullopt;
  const int first = TakeLineNumber(text);
  const int second = TakeLineNumber(text);
  if (!text.empty()) return std::nullopt;
  const Corner corner = {.right = quarter == 'A' || quarter == 'D',
                         .bottom = quarter >= 'C'};
  const bool rank_first = quarter == 'A' || quarter == 'C';
  return PointFrom(rules, corner, rank_first ? first : second,
                   rank_first ? second : first, MiddleLine(rules));
}

std::optional<Move> ParseGtpPoint(const Rules& rules, std::string_view text) {
  const absl::StatusOr<Move> move = ParseVertex(rules, text);
  return move.ok() ? std::optional(*move) : std::nullopt;
}

struct Notation {
  std::string_view name;
  std::optional<Move> (*parse)(const Rules& rules, std::string_view text);
  size_t most_words;  // Over which a point may be spread, as in "D 3 10".
};

constexpr Notation kEnglish = {"english", ParseEnglishPoint, 1};
constexpr Notation kJapanese = {"japanese", ParseJapanesePoint, 2};
constexpr Notation kChinese = {"chinese", ParseChinesePoint, 3};
constexpr Notation kGtp = {"gtp", ParseGtpPoint, 1};
constexpr std::array kNotations = {&kEnglish, &kJapanese, &kChinese, &kGtp};

struct ListWord {
  std::string_view text;
  int line;
};

// Takes a move number such as "12." or "12)" off the front of a word, if it can
// follow the `last`. A move of digits may end a sentence, and is then none.
void TakeMoveNumber(std::string_view& word, int& last) {
  constexpr int kLongestStep = 20;
  const size_t end = word.find_first_of(".):");
  int number = 0;
  if (end == std::string_view::npos ||
      !absl::SimpleAtoi(word.substr(0, end), &number) || number < last ||
      number > (last == 0 ? 1 : last + kLongestStep))
    return;
  last = number;
  word.remove_prefix(std::min(word.find_first_not_of(".):", end), word.size()));
}

// Up to `most` words, without comments, full stops and marked move numbers.
std::vector<ListWord> WordsOfList(std::string_view text, size_t most) {
  std::vector<ListWord> words;
  int line_number = 0;
  int move_number = 0;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    ++line_number;
    for (std::string_view word :
         absl::StrSplit(line.substr(0, line.find('#')),
                        absl::ByAnyChar(" \t\r,;"), absl::SkipEmpty())) {
      TakeMoveNumber(word, move_number);
      word = word.substr(0, word.find_last_not_of('.') + 1);
      if (!word.empty()) words.push_back({word, line_number});
      if (words.size() == most) return words;
    }
  }
  return words;
}

struct ListedMove {
  ListWord word;             // Its first.
  std::optional<Move> move;  // None if it cannot be read.
};

ListedMove TakeMove(const Rules& rules, const Notation& notation,
                    std::span<const ListWord>& words) {
  ListedMove listed = {words.front(), std::nullopt};
  std::string text;
  for (size_t taken = 0;
       taken < notation.most_words && !words.empty() && !listed.move; ++taken) {
    text += words.front().text;
    words = words.subspan(1);
    listed.move = absl::EqualsIgnoreCase(text, "pass")
                      ? rules.pass()
                      : notation.parse(rules, text);
  }
  return listed;
}

// It ends with the first move that cannot be read. A list that begins with a
// bare "1" has such a number before each move, or before each pair.
std::vector<ListedMove> ListedMoves(const Rules& rules,
                                    const Notation& notation,
                                    std::span<const ListWord> words) {
  size_t stride = words.front().text == "1" ? 1 : 0;
  std::vector<ListedMove> moves;
  while (!words.empty()) {
    if (stride == 1 && moves.size() == 1 && words.front().text != "2")
      stride = 2;
    if (stride > 0 && moves.size() % stride == 0 && words.size() > 1 &&
        words.front().text == absl::StrCat((moves.size() / stride) + 1))
      words = words.subspan(1);
    if (!moves.emplace_back(TakeMove(rules, notation, words)).move) break;
  }
  return moves;
}

// The book prints Japanese in small letters, and Spar prints GTP in capitals.
absl::StatusOr<const Notation*> DetectNotation(
    const Rules& rules, std::span<const ListWord> words) {
  const auto first = std::ranges::find_if(words, [](const ListWord& word) {
    return word.text.size() > 2 ? !absl::EqualsIgnoreCase(word.text, "pass")
                                : !absl::ascii_isdigit(word.text.front());
  });
  if (first == words.end() || absl::ascii_isdigit(first->text.front()))
    return &kEnglish;
  if (absl::ascii_islower(first->text.front())) return &kJapanese;
  const auto count = [&](const Notation& notation) {
    const std::vector<ListedMove> moves = ListedMoves(rules, notation, words);
    return std::pair(moves.back().move.has_value(), moves.size());
  };
  const auto chinese = count(kChinese);
  const auto gtp = count(kGtp);
  if (chinese.first && gtp.first)
    return BadInput("the moves could be chinese or gtp; give --notation");
  return chinese > gtp ? &kChinese : &kGtp;
}

absl::StatusOr<const Notation*> NamedNotation(std::string_view name) {
  for (const Notation* notation : kNotations) {
    if (absl::EqualsIgnoreCase(notation->name, name)) return notation;
  }
  return BadInput("the notations are english, japanese, chinese and gtp");
}

absl::Status PlayListed(const ListedMove& listed, const Notation& notation,
                        Position& position) {
  const std::string word = Excerpt(listed.word.text);
  if (!listed.move) {
    return BadInput("'", word, "' is no point of ", position.rules().size,
                    " lines in ", notation.name, " notation");
  }
  position.PlayOn();
  if (const std::string_view why = position.WhyIllegal(*listed.move);
      !why.empty()) {
    return BadInput(position.FormatMove(*listed.move), " ('", word, "' in ",
                    notation.name, " notation) is illegal: ", why);
  }
  position.Play(*listed.move);
  return absl::OkStatus();
}

// Whether the text begins as a list does.
bool IsMoveList(std::string_view text) {
  const std::vector<ListWord> words = WordsOfList(text, 4);
  return !words.empty() &&
         std::ranges::any_of(kNotations, [&](const Notation* notation) {
           return ListedMoves({.size = kMaxSize}, *notation, words)
               .front()
               .move.has_value();
         });
}

absl::StatusOr<Record> ReadMoveList(std::string_view file,
                                    std::string_view text,
                                    const RecordOptions& options) {
  const auto refuse = [&](std::string_view cause) {
    return RecordError(file, 1, 1, 0, cause);
  };
  const Rules* rules = options.game ? RulesOf(*options.game) : nullptr;
  if (rules == nullptr)
    return refuse("a list of moves needs its board, as in --game go11,komi=0");
  // With its number, a move takes up to four words.
  const std::vector<ListWord> words =
      WordsOfList(text, size_t{4} * (kMaxRecordMoves + 1));
  if (words.empty()) return refuse("it has no moves");
  const absl::StatusOr<const Notation*> notation =
      options.notation.empty() ? DetectNotation(*rules, words)
                               : NamedNotation(options.notation);
  if (!notation.ok()) return refuse(notation.status().message());
  const std::vector<ListedMove> moves = ListedMoves(*rules, **notation, words);
  if (moves.size() > kMaxRecordMoves)
    return refuse(
        absl::StrCat("it is over the limit of ", kMaxRecordMoves, " moves"));

  const std::unique_ptr<Position> position = Position::Start(*rules);
  Record record;
  record.number = 1;
  record.line = words.front().line;
  record.game = options.game;
  record.start = position->Clone();
  record.tags = {{"notation", std::string((*notation)->name)}};
  for (const ListedMove& listed : moves) {
    const absl::Status status = PlayListed(listed, **notation, *position);
    if (!status.ok()) {
      return RecordError(file, listed.word.line, 1,
                         static_cast<int>(record.moves.size()) + 1,
                         status.message());
    }
    record.moves.push_back(*listed.move);
  }
  return record;
}

Fit FitOfMoveList(const RecordFile& file) {
  if (!file.options.notation.empty()) return Fit::kAskedFor;
  const bool likely = file.options.game ? RulesOf(*file.options.game) != nullptr
                                        : IsMoveList(file.text);
  return likely ? Fit::kLikely : Fit::kNone;
}

}  // namespace

RecordReader MoveListReader() {
  return {FitOfMoveList, [](const RecordFile& file, RecordSink sink) {
            return sink(ReadMoveList(file.name, file.text, file.options));
          }};
}

}  // namespace spar::go
