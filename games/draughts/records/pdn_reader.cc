#include "games/draughts/records/pdn_reader.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/draughts/draughts.h"
#include "games/draughts/fen.h"
#include "games/draughts/notation.h"
#include "games/draughts/position.h"
#include "games/draughts/records/pdn_game_type.h"
#include "games/draughts/records/pdn_parser.h"
#include "games/excerpt.h"

namespace spar::draughts {
namespace {

// PlayStrategy numbers its players.
std::string PlayerOf(const PdnGame& pdn, Colour colour, std::string_view seat) {
  return pdn.Value(pdn.Find(NameOf(colour)) != nullptr ? NameOf(colour) : seat);
}

std::string RecordedResult(const PdnGame& pdn) {
  std::string tag = pdn.Value("Result");
  if (!tag.empty() && tag != "*") return tag;
  return pdn.terminator.empty() ? "*" : pdn.terminator;
}

// Half round, with the colours changed.
Board TurnBoard(const Rules& rules, const Board& board) {
  const auto turn = [&](Squares squares) {
    Squares turned = 0;
    ForEach(squares, [&](Square square) {
      turned |= Only(
          rules.Numbered(rules.square_count() + 1 - rules.NumberOf(square)));
    });
    return turned;
  };
  return {.pieces = {turn(board.pieces[kBlack]), turn(board.pieces[kWhite])},
          .kings = turn(board.kings),
          .to_move = Other(board.to_move)};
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
  const std::string fen = pdn.Value("FEN");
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
    if (!attempt.status.ok() && game && !options_.game &&
        pdn.Find("GameType") == nullptr) {
      return BadInput(attempt.status.message(), " (read as ", game->name(),
                      ", for its Variant ", Excerpt(pdn.Value("Variant")), ")");
    }
    SPAR_RETURN_IF_ERROR(attempt.status);
    Record& record = attempt.record;
    const Colour first = RulesOf(*record.game)->first;
    record.number = pdn.number;
    record.line = pdn.line;
    record.first_player = PlayerOf(pdn, first, "P1");
    record.second_player = PlayerOf(pdn, Other(first), "P2");
    record.result = RecordedResult(pdn);
    record.source = pdn.text;
    for (const PdnTag& tag : pdn.tags)
      record.tags.push_back({tag.name, tag.value});
    return std::move(record);
  }

 private:
  // Null if neither the user nor the file says.
  absl::StatusOr<std::shared_ptr<const Game>> StatedGame(const PdnGame& pdn) {
    if (options_.game) return options_.game;
    const absl::StatusOr<const Rules*> rules = RulesOfGameType(pdn);
    if (!rules.ok()) {
      const auto* tag =
          pdn.Find(pdn.Value("GameType").empty() ? "Variant" : "GameType");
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
      const auto game = MakeDraughts(*rules, rules->start());
      // With nothing to say otherwise, a first player at a1 is White.
      if (pdn.Find("FEN") == nullptr && IsTurned(pdn, *game)) continue;
      Attempt attempt = Try(game, pdn);
      if (attempt.status.ok()) {
        last_guess_ = rules;
        return attempt;
      }
      if (!best || attempt.progress() > best->progress())
        best = std::move(attempt);
    }
    best->status =
        BadInput(best->status.message(), " (read as ",
                 best->record.game->name(), ", for want of a GameType)");
    return *std::move(best);
  }

  Attempt Try(std::shared_ptr<const Game> game, const PdnGame& pdn) const {
    Attempt attempt;
    attempt.record.game = std::move(game);
    attempt.status = Play(pdn, attempt.record);
    return attempt;
  }

  absl::Status Play(const PdnGame& pdn, Record& record) const {
    const bool turned = IsTurned(pdn, *record.game);
    if (const PdnTag* fen = pdn.Find("FEN")) {
      const Rules& rules = *RulesOf(*record.game);
      const absl::StatusOr<Board> board = ParseStart(rules, fen->value, pdn);
      if (!board.ok()) {
        return RecordError(file_, fen->line, pdn.number, 0,
                           board.status().message());
      }
      record.start = std::make_unique<Position>(
          rules, turned ? TurnBoard(rules, *board) : *board);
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
      const std::string text = turned ? TurnMove(written.text) : written.text;
      const absl::StatusOr<Move> move = state->ParseMove(text);
      if (!move.ok()) {
        return RecordError(file_, written.line, pdn.number, written.number,
                           absl::StrReplaceAll(move.status().message(),
                                               {{text, written.text}}));
      }
      state->Play(record.moves.emplace_back(*move));
    }
    return absl::OkStatus();
  }

  std::string_view file_;
  const RecordOptions& options_;
  const Rules* last_guess_ = nullptr;  // A file's games tend to be of one kind.
};

absl::Status ReadPdn(const RecordFile& file, RecordSink sink) {
  const RecordOptions& options = file.options;
  if (options.game && RulesOf(*options.game) == nullptr) {
    return BadInput(file.name, ": PDN holds games of draughts, not ",
                    options.game->name());
  }
  Reader reader(file.name, options);
  for (PdnParser parser(file.name, file.text); !parser.done();) {
    const absl::StatusOr<PdnGame> pdn = parser.Next();
    SPAR_RETURN_IF_ERROR(pdn.ok() ? sink(reader.Read(*pdn))
                                  : sink(pdn.status()));
  }
  return absl::OkStatus();
}

// A game needs no tags, so any text may be PDN unless another game is expected.
Fit FitOfPdn(const RecordFile& file) {
  if (file.extension == ".pdn") return Fit::kByExtension;
  const Game* expected = file.options.expected();
  const bool possible =
      expected == nullptr || RulesOf(*expected) != nullptr ||
      absl::StripLeadingAsciiWhitespace(file.text).starts_with('[');
  return possible ? Fit::kLastResort : Fit::kNone;
}

}  // namespace

RecordReader PdnReader() { return {FitOfPdn, ReadPdn}; }

}  // namespace spar::draughts
