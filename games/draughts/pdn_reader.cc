#include "games/draughts/pdn_reader.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "games/draughts/draughts.h"
#include "games/draughts/fen.h"
#include "games/draughts/notation.h"
#include "games/draughts/pdn_game_type.h"
#include "games/draughts/pdn_parser.h"
#include "games/draughts/position.h"

namespace spar::draughts {
namespace {

std::string ValueOf(const PdnGame& pdn, std::string_view name) {
  const PdnTag* tag = pdn.Find(name);
  return tag != nullptr ? tag->value : "";
}

std::string RecordedResult(const PdnGame& pdn) {
  std::string tag = ValueOf(pdn, "Result");
  if (!tag.empty() && tag != "*") return tag;
  return pdn.terminator.empty() ? "*" : pdn.terminator;
}

// Where a FEN has "?" for the side to move, the first move tells.
absl::StatusOr<Board> ParseStart(const Rules& rules, std::string fen,
                                 const PdnGame& pdn) {
  if (!fen.starts_with('?')) return ParseFen(rules, fen);
  fen[0] = NameOf(rules.first)[0];
  SPAR_ASSIGN_OR_RETURN(Board board, ParseFen(rules, fen));
  Board turned = board;
  turned.to_move = Other(board.to_move);
  if (!pdn.moves.empty() && ParseMove(rules, turned, pdn.moves[0].text).ok())
    return turned;
  return board;
}

bool NamesSquareBeyond8x8(std::string_view fen) {
  for (const std::string_view word :
       absl::StrSplit(fen, absl::ByAnyChar("WBK:,-. "))) {
    int number = 0;
    if (absl::SimpleAtoi(word, &number) && number > kEnglish.square_count())
      return true;
  }
  return false;
}

// The rules that a game which names none may have, the likeliest first. On 8x8
// the notation tells English from Polish, unless the other colour begins.
std::vector<const Rules*> GuessRules(const PdnGame& pdn) {
  const std::string fen = ValueOf(pdn, "FEN");
  if (NamesSquareBeyond8x8(fen)) return {&kInternational};
  const bool algebraic = !pdn.moves.empty() && pdn.moves[0].text[0] >= 'a';
  std::vector guesses = {algebraic ? &kPolish : &kEnglish};
  const std::string result = RecordedResult(pdn);
  if (!algebraic && (result == "2-0" || result == "1-1" || result == "0-2")) {
    guesses.insert(guesses.begin(), &kInternational);
  } else if (!pdn.moves.empty()) {
    // With no move to refute it, 10x10 would fit even a bad FEN for 8x8.
    guesses.push_back(&kInternational);
  }
  if (fen.empty()) guesses.push_back(algebraic ? &kEnglish : &kPolish);
  return guesses;
}

// A game as far as it is legal under one set of rules.
struct Attempt {
  Record record;  // With no start if the FEN is bad.
  absl::Status status;

  int progress() const {
    return record.start ? static_cast<int>(record.moves.size()) : -1;
  }
};

class Reader {
 public:
  Reader(std::string_view file, const RecordOptions& options)
      : file_(file), options_(options) {}

  absl::StatusOr<Record> Read(const PdnGame& pdn) {
    SPAR_ASSIGN_OR_RETURN(const auto game, StatedGame(pdn));
    Attempt attempt = game ? Try(game, pdn) : TryGuesses(pdn);
    SPAR_RETURN_IF_ERROR(attempt.status);
    Record& record = attempt.record;
    const Colour first = RulesOf(*record.game)->first;
    record.number = pdn.number;
    record.line = pdn.line;
    record.first_player = ValueOf(pdn, NameOf(first));
    record.second_player = ValueOf(pdn, NameOf(Other(first)));
    record.result = RecordedResult(pdn);
    for (const PdnTag& tag : pdn.tags)
      record.tags.push_back({tag.name, tag.value});
    return std::move(record);
  }

 private:
  // Null if neither the user nor the file says.
  absl::StatusOr<std::shared_ptr<const Game>> StatedGame(const PdnGame& pdn) {
    if (options_.game) return options_.game;
    const absl::StatusOr<const Rules*> rules =
        RulesOfGameType(ValueOf(pdn, "GameType"), ValueOf(pdn, "Variant"));
    if (!rules.ok()) {
      const auto* tag =
          pdn.Find(ValueOf(pdn, "GameType").empty() ? "Variant" : "GameType");
      return RecordError(file_, tag->line, pdn.number, 0,
                         rules.status().message());
    }
    return *rules ? MakeDraughts(**rules, (*rules)->start()) : nullptr;
  }

  // If no rules fit, the error is that of those which fit the longest.
  Attempt TryGuesses(const PdnGame& pdn) {
    std::vector<const Rules*> guesses = GuessRules(pdn);
    for (const Rules* hint :
         {last_guess_, options_.likely ? RulesOf(*options_.likely) : nullptr}) {
      if (hint != nullptr) guesses.insert(guesses.begin(), hint);
    }
    std::optional<Attempt> best;
    for (const Rules* rules : guesses) {
      Attempt attempt = Try(MakeDraughts(*rules, rules->start()), pdn);
      if (attempt.status.ok()) {
        last_guess_ = rules;
        return attempt;
      }
      if (!best || attempt.progress() > best->progress())
        best = std::move(attempt);
    }
    best->status = absl::InvalidArgumentError(
        absl::StrCat(best->status.message(), " (read as ",
                     best->record.game->name(), ", for want of a GameType)"));
    return *std::move(best);
  }

  Attempt Try(std::shared_ptr<const Game> game, const PdnGame& pdn) const {
    Attempt attempt;
    attempt.record.game = std::move(game);
    attempt.status = Play(pdn, attempt.record);
    return attempt;
  }

  absl::Status Play(const PdnGame& pdn, Record& record) const {
    if (const PdnTag* fen = pdn.Find("FEN")) {
      const Rules& rules = *RulesOf(*record.game);
      const absl::StatusOr<Board> board = ParseStart(rules, fen->value, pdn);
      if (!board.ok()) {
        return RecordError(file_, fen->line, pdn.number, 0,
                           board.status().message());
      }
      record.start = std::make_unique<Position>(rules, *board);
    } else {
      record.start = record.game->Start();
    }
    if (pdn.set_up) {
      return RecordError(file_, pdn.set_up->line, pdn.number,
                         pdn.set_up->number,
                         "a set-up in the middle of a game is not supported");
    }
    const std::unique_ptr<State> state = record.start->Clone();
    for (const PdnMove& written : pdn.moves) {
      state->PlayOn();
      const absl::StatusOr<Move> move = state->ParseMove(written.text);
      if (!move.ok()) {
        return RecordError(file_, written.line, pdn.number, written.number,
                           move.status().message());
      }
      state->Play(record.moves.emplace_back(*move));
    }
    return absl::OkStatus();
  }

  std::string_view file_;
  const RecordOptions& options_;
  const Rules* last_guess_ = nullptr;  // A file's games tend to be of one kind.
};

}  // namespace

absl::Status ReadPdn(std::string_view file, std::string_view text,
                     const RecordOptions& options, RecordSink sink) {
  if (options.game && RulesOf(*options.game) == nullptr) {
    return absl::InvalidArgumentError(absl::StrCat(
        file, ": PDN holds games of draughts, not ", options.game->name()));
  }
  Reader reader(file, options);
  for (PdnParser parser(file, text); !parser.done();) {
    const absl::StatusOr<PdnGame> pdn = parser.Next();
    SPAR_RETURN_IF_ERROR(pdn.ok() ? sink(reader.Read(*pdn))
                                  : sink(pdn.status()));
  }
  return absl::OkStatus();
}

}  // namespace spar::draughts
