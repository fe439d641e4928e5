#include "cli/play/dialogue.h"

#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/output_file.h"
#include "base/status.h"
#include "cli/play/board.h"
#include "cli/play/entry.h"
#include "cli/play/game.h"
#include "engine/analysis/analysis.h"
#include "games/go/go.h"

namespace spar::cli {
namespace {

constexpr int kHintedMoves = 3;

constexpr std::string_view kDialogueHelp =
    "Type a move, or one of these:\n"
    "  hint       the network's best moves\n"
    "  owners     in Go, whom the network expects to own each point\n"
    "  moves      every legal move\n"
    "  undo       take back your last move\n"
    "  board      draw the board again\n"
    "  save FILE  write the game down\n"
    "  resign, new, quit\n";

class Dialogue {
 public:
  Dialogue(engine::Analyst analyst, HouseOpponent& opponent,
           const DialogueOptions& options, std::ostream& out)
      : analyst_(std::move(analyst)),
        opponent_(opponent),
        options_(options),
        out_(out) {
    analyst_.top = kHintedMoves;
  }

  absl::Status Run(engine::LineReader& in) {
    SPAR_RETURN_IF_ERROR(NewGame());
    for (;;) {
      out_ << (game_->over() ? "> " : "your move> ") << std::flush;
      const std::optional<std::string> line = in.Next();
      if (!line) break;
      const std::string_view text = absl::StripAsciiWhitespace(*line);
      const std::pair<std::string, std::string> words =
          absl::StrSplit(text, absl::MaxSplits(' ', 1));
      const std::string word = absl::AsciiStrToLower(words.first);
      if (word == "quit" || word == "exit" || word == "q")
        return absl::OkStatus();
      absl::Status status = word == "save"
                                ? Save(absl::StripAsciiWhitespace(words.second))
                                : Answer(absl::AsciiStrToLower(text));
      if (absl::IsInvalidArgument(status)) {
        out_ << status.message() << '\n';
      } else if (!status.ok()) {
        return status;
      }
    }
    out_ << '\n';
    return absl::OkStatus();
  }

 private:
  absl::Status Answer(std::string_view text) {
    if (text == "help" || text == "?") {
      out_ << kDialogueHelp;
      return absl::OkStatus();
    }
    if (text == "new") return NewGame();
    if (text == "board") return Show();
    if (text == "undo" || text == "u")
      return game_->Undo() ? Show() : BadInput("there is no move to take back");
    if (game_->over())
      return BadInput("the game is over; type new, undo, save FILE or quit");
    if (text == "hint" || text == "h") return Hint();
    if (text == "owners" || text == "o") return ShowOwners();
    if (text == "moves" || text == "m") return ListMoves();
    if (text == "resign") {
      game_->Resign();
      return Show();
    }
    SPAR_ASSIGN_OR_RETURN(const Move move,
                          ReadTypedMove(*analyst_.game, game_->state(), text));
    game_->Play(move);
    return Show();
  }

  absl::Status NewGame() {
    ++games_;
    game_ = std::make_unique<HouseGame>(
        analyst_.game, options_.start, opponent_, options_.person,
        DeriveSeed(options_.seed, games_), out_);
    saved_as_.clear();
    out_ << "A game of " << analyst_.game->name() << ". You are "
         << NameOfSide(game_->state(), options_.person, options_.person)
         << ". Type help for the commands.\n";
    return Show();
  }

  // Lets the network move first, if it is to.
  absl::Status Show() {
    SPAR_RETURN_IF_ERROR(game_->Advance());
    out_ << '\n'
         << DrawForPerson(game_->state(), {.person = options_.person,
                                           .last_move = game_->last_move(),
                                           .colour = options_.colour});
    if (game_->over()) out_ << game_->DescribeResult() << '\n';
    return absl::OkStatus();
  }

  absl::Status Hint() {
    SPAR_ASSIGN_OR_RETURN(const engine::Ranking ranking,
                          engine::RankMoves(analyst_, game_->state()));
    for (const engine::RankedMove& move : ranking.moves) {
      out_ << absl::StrFormat("  %-24s ", game_->state().FormatMove(move.move))
           << (analyst_.game->for_points()
                   ? absl::StrFormat("%+.3f points\n", move.value)
                   : absl::StrFormat("%3.0f%% to win\n",
                                     100 * engine::WinRate(move.value)));
    }
    return absl::OkStatus();
  }

  absl::Status ShowOwners() {
    const go::Rules* rules = go::RulesOf(*analyst_.game);
    if (rules == nullptr) return BadInput("only Go has owners");
    SPAR_ASSIGN_OR_RETURN(
        const std::vector<float> owners,
        engine::OwnershipOf(analyst_.game, game_->state(), *analyst_.network));
    out_ << DrawOwners(*rules, owners);
    return absl::OkStatus();
  }

  absl::Status ListMoves() {
    const State& state = game_->state();
    out_ << absl::StrJoin(LegalMovesIn(*analyst_.game, state), ", ",
                          [&](std::string* list, Move move) {
                            list->append(state.FormatMove(move));
                          })
         << '\n';
    return absl::OkStatus();
  }

  // Only an earlier save of this game is overwritten.
  absl::Status Save(const Path& path) {
    if (path.empty()) return BadInput("save needs the name of a file");
    std::error_code unknown;
    if (path != saved_as_ && std::filesystem::exists(path, unknown))
      return BadInput(path.string(), " exists already; give another name");
    SPAR_RETURN_IF_ERROR(CheckOutputPath(path));
    const absl::Status status =
        WriteFileAtomically(path, game_->FormatRecord());
    if (!status.ok()) return BadInput(status.message());
    saved_as_ = path;
    out_ << "Saved as " << path.string() << ".\n";
    return absl::OkStatus();
  }

  engine::Analyst analyst_;
  HouseOpponent& opponent_;
  DialogueOptions options_;
  std::ostream& out_;
  std::unique_ptr<HouseGame> game_;
  uint64_t games_ = 0;
  Path saved_as_;
};

}  // namespace

absl::Status PlayWithPerson(const engine::Analyst& analyst,
                            HouseOpponent& opponent,
                            const DialogueOptions& options,
                            engine::LineReader& in, std::ostream& out) {
  return Dialogue(analyst, opponent, options, out).Run(in);
}

}  // namespace spar::cli
