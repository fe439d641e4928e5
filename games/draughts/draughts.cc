#include "games/draughts/draughts.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/draughts/alpha_beta.h"
#include "games/draughts/endgames/endgames.h"
#include "games/draughts/features.h"
#include "games/draughts/fen.h"
#include "games/draughts/moves.h"
#include "games/draughts/position.h"
#include "games/draughts/records/pdn_reader.h"
#include "games/draughts/records/pdn_writer.h"
#include "games/excerpt.h"

namespace spar::draughts {
namespace {

// Tournaments ballot three plies, which give too few openings for a long match.
constexpr int kBallotPlies = 5;
constexpr int kBallotDepth = 4;
constexpr int kBallotTries = 100;

const Rules* RulesNamed(std::string_view name) {
  for (const Rules* rules : kAllRules) {
    if (rules->name == name) return rules;
  }
  return nullptr;
}

class PdnFormat final : public RecordFormat {
 public:
  std::string_view extension() const override { return "pdn"; }
  absl::StatusOr<std::string> Annotate(
      const Record& record,
      std::span<const Annotation> annotations) const override {
    return FormatAnnotatedPdn(record, annotations);
  }
};

class Draughts final : public Game {
 public:
  Draughts(const Rules& rules, const Board& start)
      : rules_(rules),
        start_(rules, start),
        encoding_(MakeEncoding(rules)),
        identity_(Symmetry::Identity(encoding_)) {}

  std::string name() const override {
    if (start_.board() == rules_.start()) return std::string(rules_.name);
    return absl::StrCat(rules_.name,
                        ",fen=", FormatFen(rules_, start_.board()));
  }
  std::string_view family() const override { return rules_.name; }
  bool suits_alpha_beta() const override { return true; }

  const Encoding& encoding() const override { return encoding_; }
  std::span<const Symmetry> symmetries() const override {
    return {&identity_, 1};
  }
  int max_legal_moves() const override { return kMaxMoves; }
  // Each piece restarts the count at most once in each row.
  int max_length() const override {
    return (Count(start_.board().occupied()) * rules_.size + 1) *
           DrawClock::kMaxKingPlies;
  }

  std::unique_ptr<State> Start() const override { return start_.Clone(); }
  absl::StatusOr<std::unique_ptr<State>> ParsePosition(
      std::string_view text) const override {
    if (text.empty()) return Start();
    SPAR_ASSIGN_OR_RETURN(const Board board, ParseFen(rules_, text));
    return std::make_unique<Position>(rules_, board);
  }

  // Random moves, after which a short search finds the material as it was. A
  // set position is played as it stands, unless it only gives odds.
  std::vector<Move> RandomOpening(Random& random) const override {
    if (!AllMenAreAtHome()) return {};
    const int lead = AlphaBetaValue(start_, 0);
    for (int tries = 0; tries < kBallotTries; ++tries) {
      Position position = start_;
      std::vector<Move> opening;
      MoveBuffer room;
      while (opening.size() < kBallotPlies && position.turn() != Turn::kOver) {
        const std::span<const Move> moves = position.LegalMoves(room);
        position.Play(opening.emplace_back(
            moves[random.Below(static_cast<int>(moves.size()))]));
      }
      const int sign = opening.size() % 2 == 0 ? 1 : -1;
      if (sign * AlphaBetaValue(position, kBallotDepth) == lead) return opening;
    }
    return {};
  }

  EndgameTables* endgame_tables() const override {
    return &Endgames::Of(rules_);
  }

  uint64_t CountSequences(const State& state, int depth) const override {
    return Perft(rules_, static_cast<const Position&>(state).board(), depth);
  }

  float Value(const Outcome& outcome) const override {
    return outcome.chances[kWin] - outcome.chances[kLoss];
  }

  std::string FormatRecord(const Transcript& transcript) const override {
    return FormatPdn(start_, transcript);
  }
  const RecordFormat& record_format() const override {
    static const PdnFormat kFormat;
    return kFormat;
  }

 private:
  bool AllMenAreAtHome() const {
    const Board& board = start_.board();
    const Board usual = rules_.start();
    return (board.kings | (board.pieces[kWhite] & ~usual.pieces[kWhite]) |
            (board.pieces[kBlack] & ~usual.pieces[kBlack])) == 0;
  }

  const Rules& rules_;
  Position start_;
  Encoding encoding_;
  Symmetry identity_;
};

// "english", or "english,fen=B:W21-32:B1-11" for a game at odds.
absl::StatusOr<std::shared_ptr<const Game>> NamedDraughts(
    std::string_view name) {
  const auto refuse = [name](const auto&... cause) {
    return BadInput("game '", Excerpt(name), "': ", cause...);
  };
  const Rules* rules = RulesNamed(name.substr(0, name.find(',')));
  if (rules == nullptr)
    return refuse("draughts is english, losing, polish or international");
  std::string_view option = name.substr(rules->name.size());
  if (!option.empty() && !absl::ConsumePrefix(&option, ",fen="))
    return refuse("the only option of draughts is fen=POSITION");
  const absl::StatusOr<Board> start = ParseFen(*rules, option);
  if (!start.ok()) return refuse(start.status().message());
  if (!CanMove(*rules, *start)) return refuse("that game is already over");
  return MakeDraughts(*rules, *start);
}

}  // namespace

GameModule Module() {
  return {.families = {kEnglish.name, kLosing.name, kPolish.name,
                       kInternational.name},
          .make = NamedDraughts,
          .examples = {"english", "losing", "polish", "international",
                       "polish,fen=B:WK1,K5,20,K30:B7,K12,14,K23"},
          .readers = {PdnReader()}};
}

std::shared_ptr<const Game> MakeDraughts(const Rules& rules,
                                         const Board& start) {
  return std::make_shared<Draughts>(rules, start);
}

const Rules* RulesOf(const Game& game) { return RulesNamed(game.family()); }

}  // namespace spar::draughts
