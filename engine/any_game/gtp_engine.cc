#include "engine/any_game/gtp_engine.h"

#include <array>
#include <memory>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "engine/process/gtp_framing.h"
#include "engine/process/line_reader.h"
#include "games/formats/sgf_record.h"
#include "search/searcher.h"

namespace spar::engine {
namespace {

constexpr auto kAnyGameCommands = std::to_array<std::string_view>(
    {"protocol_version", "name", "version", "known_command", "list_commands",
     "quit", "clear_board", "play", "genmove", "roll", "undo", "showboard",
     "to_move", "legal_moves", "final_score"});

// By Turn.
constexpr std::array<std::string_view, 4> kTurnWords = {"black", "white",
                                                        "dice", "over"};

class AnyGameEngine {
 public:
  using Reply = absl::StatusOr<std::string>;
  using Words = std::span<const std::string>;

  AnyGameEngine(const ServerSetup& setup, const net::Network& network)
      : game_(setup.game),
        limits_(setup.limits),
        searcher_(game_, network,
                  {.threads = setup.threads, .seed = setup.seed}),
        dice_(setup.seed),
        room_(game_->max_legal_moves()) {
    limits_.value_matters = false;
  }

  Reply Answer(const GtpRequest& request) {
    if (request.too_long) return BadInput("the line is too long");
    const std::string& command = request.command;
    const Words words = request.arguments;
    if (std::optional<std::string> own = state().Answer(absl::StrCat(
            command, words.empty() ? "" : " ", absl::StrJoin(words, " "))))
      return *std::move(own);

    if (command == "protocol_version") return "2";
    if (command == "name") return "Spar";
    if (command == "version") return SPAR_VERSION;
    if (command == "known_command") {
      return words.size() == 1 &&
                     std::ranges::count(kAnyGameCommands, words[0]) > 0
                 ? "true"
                 : "false";
    }
    if (command == "list_commands")
      return absl::StrJoin(kAnyGameCommands, "\n");
    if (command == "quit") return "";
    if (command == "clear_board") return GoBackTo(0);
    if (command == "play") return Play(words);
    if (command == "genmove") return GenMove(words);
    if (command == "roll") return Roll();
    if (command == "undo")
      return moves_.empty() ? BadInput("cannot undo")
                            : GoBackTo(moves_.size() - 1);
    if (command == "showboard") return "\n" + state().Diagram();
    if (command == "to_move") return std::string(TurnWord());
    if (command == "legal_moves") return LegalMoves();
    if (command == "final_score") return FinalScore();
    return BadInput("unknown command");
  }

 private:
  const State& state() const { return searcher_.state(); }
  std::string_view TurnWord() const {
    return kTurnWords[static_cast<size_t>(state().turn())];
  }

  // A colour may be left out, as the rules say whose turn it is.
  absl::Status CheckColour(Words colour) const {
    if (colour.empty()) return absl::OkStatus();
    if (colour.size() > 1) return BadInput("syntax error");
    const std::string word = absl::AsciiStrToLower(colour[0]);
    if (word == TurnWord() || word == TurnWord().substr(0, 1))
      return absl::OkStatus();
    return BadInput("wrong colour; to move: ", TurnWord());
  }

  std::string Add(Move move) {
    std::string name = state().FormatMove(move);
    searcher_.Advance(moves_.emplace_back(move));
    return name;
  }

  Reply Play(Words words) {
    if (words.empty()) return BadInput("syntax error");
    SPAR_RETURN_IF_ERROR(CheckColour(words.first(words.size() - 1)));
    const absl::StatusOr<Move> move = state().ParseMove(words.back());
    if (!move.ok()) return BadInput("illegal move: ", move.status().message());
    Add(*move);
    return "";
  }

  Reply GenMove(Words colour) {
    if (state().turn() == Turn::kOver) return BadInput("the game is over");
    if (state().turn() == Turn::kChance)
      return BadInput("the dice must roll first");
    SPAR_RETURN_IF_ERROR(CheckColour(colour));
    searcher_.Start(limits_);
    if (absl::Status failure = searcher_.Run(); !failure.ok()) {
      GoBackTo(moves_.size()).IgnoreError();
      return failure;
    }
    return Add(searcher_.BestMove());
  }

  Reply Roll() {
    if (state().turn() != Turn::kChance) return BadInput("no roll is due");
    return Add(RollDice(state(), room_, dice_));
  }

  Reply GoBackTo(size_t length) {
    moves_.resize(length);
    const std::unique_ptr<State> position = game_->Start();
    for (const Move move : moves_) position->Play(move);
    searcher_.Reset(*position);
    return "";
  }

  std::string LegalMoves() {
    return absl::StrJoin(state().LegalMoves(room_), " ",
                         [this](std::string* names, Move move) {
                           names->append(state().FormatMove(move));
                         });
  }

  Reply FinalScore() const {
    if (state().turn() != Turn::kOver) return BadInput("cannot score");
    return FormatGenericResult(*game_, state());
  }

  std::shared_ptr<const Game> game_;
  search::SearchLimits limits_;
  search::Searcher searcher_;
  Random dice_;
  std::vector<Move> room_;
  std::vector<Move> moves_;
};

}  // namespace

absl::Status ServeAnyGame(const ServerSetup& setup, int input,
                          std::ostream& output) {
  SPAR_ASSIGN_OR_RETURN(const auto network, setup.load(*setup.game));
  AnyGameEngine engine(setup, *network);
  LineReader lines(input, kMaxGtpLineBytes + 1);
  while (const std::optional<std::string> line = lines.Next()) {
    const std::optional<GtpRequest> request = ParseGtpRequest(*line);
    if (!request) continue;
    output << FormatGtpResponse(*request, engine.Answer(*request));
    if (!output.flush() || request->command == "quit") break;
  }
  return absl::OkStatus();
}

}  // namespace spar::engine
