#include "games/draughts/records/pdn_parser.h"

#include <cstdint>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "games/record.h"

namespace spar::draughts {
namespace {

using enum PdnToken::Kind;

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
