#include "games/draughts/records/pdn_parser.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/plain_text.h"
#include "games/excerpt.h"
#include "games/formats/text.h"
#include "games/record.h"

namespace spar::draughts {
namespace {

using enum PdnToken::Kind;

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kSpaces = " \t\r\n\f\v\x1A";  // DOS ends with ^Z.
constexpr std::array<std::string_view, 8> kResults = {
    "*", "1-0", "0-1", "1/2-1/2", "2-0", "0-2", "1-1", "0-0"};
constexpr int kMaxSquaresInMove = 32;

// Where the run of `letters` that begins at `from` ends.
size_t Past(std::string_view letters, std::string_view text, size_t from = 0) {
  return std::min(text.find_first_not_of(letters, from), text.size());
}

bool IsAt(std::string_view letters, std::string_view text, size_t at) {
  return at < text.size() && letters.find(text[at]) != std::string_view::npos;
}

// Where the square at `from` ends, or 0 if there is none.
size_t PastSquare(std::string_view text, size_t from) {
  if (IsAt("abcdefghij", text, from)) ++from;
  const size_t end = Past(kDigits, text, from);
  return end > from && end <= from + 2 ? end : 0;
}

// The length of the move that `text` begins with, or 0.
size_t MoveLength(std::string_view text) {
  size_t end = PastSquare(text, 0);
  int squares = 1;
  for (; end > 0 && squares < kMaxSquaresInMove; ++squares) {
    const size_t gap = Past(kSpaces, text, end);
    const bool parted = IsAt("-xX:", text, gap);
    if (!parted && !absl::ascii_isalpha(text[0])) break;
    const size_t next =
        PastSquare(text, parted ? Past(kSpaces, text, gap + 1) : end);
    if (next == 0) break;
    end = next;
  }
  return squares > 1 ? end : 0;
}

// The length of the "!?", "(!?)" or "$5" that `text` begins with, or 0.
size_t MarkLength(std::string_view text) {
  if (text.starts_with('$'))
    return IsAt(kDigits, text, 1) ? Past(kDigits, text, 1) : 0;
  if (!text.starts_with('(')) return Past("!?", text);
  const size_t end = Past("!?", text, 1);
  return end > 1 && IsAt(")", text, end) ? end + 1 : 0;
}

// Takes a quoted string from the front of `text`. A last backslash, as in a
// tag that names a Windows folder, does not escape the closing quote.
std::optional<std::string> ConsumeString(std::string_view& text) {
  if (!absl::ConsumePrefix(&text, "\"")) return std::nullopt;
  std::string value;
  while (!text.empty()) {
    if (absl::ConsumePrefix(&text, "\"")) return ToUtf8Line(value);
    const bool last = text.starts_with("\\\"]") && IsAt("\r\n", text, 3);
    if (text[0] == '\\' && IsAt("\\\"", text, 1) && !last)
      text.remove_prefix(1);
    value += text[0];
    text.remove_prefix(1);
  }
  return std::nullopt;
}

// Takes `Name "value"` and `closer` from the front of `text`.
std::optional<PdnToken> ConsumePair(std::string_view& text,
                                    std::string_view closer) {
  text.remove_prefix(Past(kSpaces, text));
  const std::string name(text.begin(),
                         std::ranges::find_if_not(text, [](char letter) {
                           return absl::ascii_isalnum(letter) || letter == '_';
                         }));
  text.remove_prefix(Past(kSpaces, text, name.size()));
  if (name.empty()) return std::nullopt;
  std::optional<std::string> value = ConsumeString(text);
  text.remove_prefix(Past(kSpaces, text));
  if (!value || !absl::ConsumePrefix(&text, closer)) return std::nullopt;
  return PdnToken{.kind = kTag, .text = name, .value = *std::move(value)};
}

// Follows the numbers of a main line, where some or all may be left out.
class MoveCounter {
 public:
  int number() const { return number_; }

  void Set(std::string_view digits) {
    if (digits.size() > kMaxDigits || !absl::SimpleAtoi(digits, &number_))
      number_ = 0;
    plies_ = 0;
  }
  // The number of the next move.
  int Count() {
    if (number_ == 0 || plies_ == 2) {
      ++number_;
      plies_ = 0;
    }
    ++plies_;
    return number_;
  }

 private:
  static constexpr size_t kMaxDigits = 6;

  int number_ = 0;
  int plies_ = 0;  // Under that number.
};

}  // namespace

PdnLexer::PdnLexer(std::string_view text)
    : rest_(text), tail_(text.size() - (text.rfind('}') + 1)) {}

PdnToken PdnLexer::Next() {
  SkipBlanks();
  const int line = line_;
  const std::string_view from = rest_;
  PdnToken token = Read();
  token.line = line;
  token.written = from.substr(0, from.size() - rest_.size());
  return token;
}

std::string_view PdnLexer::Take(size_t length) {
  const std::string_view taken = rest_.substr(0, length);
  for (size_t i = 0; i < taken.size(); ++i) {
    if (rest_[i] == '\n' || (rest_[i] == '\r' && !IsAt("\n", rest_, i + 1)))
      ++line_;
  }
  rest_.remove_prefix(taken.size());
  return taken;
}

// Files that were joined have byte-order marks in the middle.
void PdnLexer::SkipBlanks() {
  do {
    Take(Past(kSpaces, rest_));
  } while (absl::ConsumePrefix(&rest_, kByteOrderMark) ||
           absl::ConsumePrefix(&rest_, "\xC2\xA0") ||
           absl::ConsumePrefix(&rest_, "\xA0"));
}

PdnToken PdnLexer::Read() {
  if (rest_.empty()) return {kEnd};
  if (rest_[0] == '[' || rest_[0] == '/') return ReadTag();
  if (rest_[0] == '{') return ReadComment();
  if (const size_t length =
          rest_[0] == '%' ? rest_.find_first_of("\r\n") : MarkLength(rest_);
      length > 0) {
    Take(length);
    return {kRemark};
  }
  if (absl::ConsumePrefix(&rest_, "(")) return {kOpen};
  if (absl::ConsumePrefix(&rest_, ")")) return {kClose};
  if (absl::ConsumePrefix(&rest_, "...")) return {kEllipsis};
  for (const std::string_view result : kResults) {
    if (rest_.starts_with(result) &&
        (result == "*" || !IsAt(kDigits, rest_, result.size())))
      return {kResult, std::string(Take(result.size()))};
  }
  if (const size_t digits = Past(kDigits, rest_);
      digits > 0 && IsAt(".", rest_, digits)) {
    return {kMoveNumber,
            std::string(Take(Past(".", rest_, digits)).substr(0, digits))};
  }
  if (const size_t length = MoveLength(rest_); length > 0) {
    std::string move(Take(length));
    std::erase_if(move, absl::ascii_isspace);
    return {kMove, std::move(move)};
  }
  return ReadStray();
}

// A set-up is a FEN tag between slashes.
PdnToken PdnLexer::ReadTag() {
  const bool set_up = rest_[0] == '/';
  std::string_view after = rest_.substr(1);
  std::optional<PdnToken> tag = ConsumePair(after, set_up ? "/" : "]");
  if (set_up && (!tag || tag->text != "FEN")) return ReadStray();
  if (!tag) {
    Take(rest_.find_first_of("\r\n"));
    return {kBadTag, R"(write a tag as [Name "value"], with \" for a quote)"};
  }
  Take(rest_.size() - after.size());
  if (set_up) tag->kind = kSetUp;
  return *std::move(tag);
}

PdnToken PdnLexer::ReadComment() {
  if (rest_.size() > tail_) {
    Take(rest_.find('}') + 1);
    return {kRemark};
  }
  Take(1);
  return {kBad, "this comment is never closed with }"};
}

PdnToken PdnLexer::ReadStray() {
  const std::string_view word = Take(rest_.find_first_of(kSpaces));
  if (absl::StrContains(word, '}'))
    return {kBad, "this } closes no comment; comments do not nest"};
  return {kBad, absl::StrCat("'", Excerpt(word),
                             "' is not a move, a result or a comment")};
}

const PdnTag* PdnGame::Find(std::string_view name) const {
  const PdnTag* found = nullptr;
  for (const PdnTag& tag : tags) {
    if (absl::EqualsIgnoreCase(tag.name, name) && !tag.value.empty() &&
        tag.value != "?")
      found = &tag;
  }
  return found;
}

std::string PdnGame::Value(std::string_view name) const {
  const PdnTag* tag = Find(name);
  return tag != nullptr ? tag->value : "";
}

PdnParser::PdnParser(std::string_view file, std::string_view text)
    : file_(file), unclaimed_(text), lexer_(text), token_(lexer_.Next()) {
  SkipToGame();
}

absl::StatusOr<PdnGame> PdnParser::Next() {
  PdnGame game;
  game.number = ++games_;
  game.line = token_.line;
  absl::Status status = ParseHeader(game);
  if (status.ok()) status = ParseBody(game);
  if (!status.ok()) SkipRestOfGame(game);
  game.text = ClaimText();
  if (!status.ok()) return status;
  return game;
}

bool PdnParser::AtTag() const {
  return token_.kind == kTag || token_.kind == kBadTag;
}

void PdnParser::Advance() {
  previous_line_ = token_.line;
  token_ = lexer_.Next();
}

// A comment between games is not a game.
bool PdnParser::BetweenGames() const {
  return token_.kind == kRemark || token_.kind == kResult;
}

void PdnParser::SkipToGame() {
  while (BetweenGames()) Advance();
}

// Moves from a game's end to the next game. The last takes all that is left.
std::string_view PdnParser::ClaimText() {
  const int last_line = token_.line;
  while (BetweenGames() && token_.line == last_line) Advance();
  const size_t length = token_.written.data() - unclaimed_.data();
  SkipToGame();
  const std::string_view text =
      done() ? unclaimed_ : unclaimed_.substr(0, length);
  unclaimed_.remove_prefix(text.size());
  return text;
}

// Takes the whole header even if it is bad, lest its rest pass for a game.
absl::Status PdnParser::ParseHeader(PdnGame& game) {
  absl::Status status;
  const auto refuse = [&](std::string_view cause) {
    status.Update(RecordError(file_, token_.line, game.number, 0, cause));
  };
  for (; AtTag() || token_.kind == kRemark; Advance()) {
    if (token_.kind == kRemark) continue;
    if (token_.kind == kBadTag) refuse(token_.text);
    if (game.tags.size() == kMaxPdnTags) {
      refuse(absl::StrCat("a game has at most ", kMaxPdnTags, " tags"));
      continue;
    }
    if (token_.text == "FEN" && game.Find("FEN") != nullptr)
      refuse("a second FEN tag; end each game with * or its result");
    game.tags.push_back({token_.text, token_.value, token_.line});
  }
  return status;
}

absl::Status PdnParser::ParseBody(PdnGame& game) {
  MoveCounter counter;
  int64_t depth = 0;      // Of variations.
  int opened_on = 0;      // The line where the outermost begins.
  bool move_due = false;  // After its number.
  const auto refuse = [&](int line, const auto&... cause) {
    return RecordError(file_, line, game.number, counter.number(),
                       absl::StrCat(cause...));
  };
  for (;; Advance()) {
    const PdnToken::Kind kind = token_.kind;
    if (kind == kRemark) continue;
    if (kind == kBad) return refuse(token_.line, token_.text);
    if (std::exchange(move_due, kind == kMoveNumber) && kind != kMove &&
        kind != kEllipsis)
      return refuse(previous_line_, "a move number has no move after it");
    if (done() || AtTag() || kind == kResult) break;
    if (kind == kOpen && depth++ == 0) opened_on = token_.line;
    if (kind == kClose && depth-- == 0)
      return refuse(token_.line, "this ) closes no variation");
    if (depth > 0) continue;

    if (kind == kMoveNumber) counter.Set(token_.text);
    if (kind == kMove)
      game.moves.push_back({token_.text, counter.Count(), token_.line});
    if (kind == kSetUp && game.moves.empty()) {
      std::erase_if(game.tags, [](auto& tag) { return tag.name == "FEN"; });
      game.tags.push_back({"FEN", token_.value, token_.line});
    } else if (kind == kSetUp && !game.set_up) {
      game.set_up = {token_.value, counter.number(), token_.line};
    }
    if (game.moves.size() > kMaxPdnPlies)
      return refuse(token_.line, "a game has at most ", kMaxPdnPlies, " plies");
  }
  if (depth > 0)
    return refuse(opened_on, "this variation is not closed when the game ends");
  if (AtTag()) {
    return refuse(previous_line_,
                  "the game must end with * or a result such as 1-0 or 2-0 "
                  "before the next tag");
  }
  game.terminator = token_.text;
  return absl::OkStatus();
}

// Tags are the surer sign of the next game, in a file that has them.
void PdnParser::SkipRestOfGame(const PdnGame& game) {
  while (!done() && token_.kind != kTag &&
         (token_.kind != kResult || !game.tags.empty()))
    Advance();
}

}  // namespace spar::draughts
