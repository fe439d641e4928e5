#include "cli/play_dialogue.h"

#include <cmath>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/output_file.h"
#include "base/status.h"
#include "engine/analysis/analysis.h"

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

std::string NameMoves(const State& state, const std::vector<Move>& moves,
                      std::string_view separator) {
  return absl::StrJoin(moves, separator, [&](std::string* names, Move move) {
    names->append(state.FormatMove(move));
  });
}

// Words that were typed for one move, in the notation of `example`.
std::string JoinTypedWords(const Game& game, std::string_view example,
                           const std::vector<std::string>& words) {
  if (!game.for_points()) {
    const bool has_steps = example.find_first_of("-x") != std::string::npos;
    return absl::StrJoin(words, has_steps ? "-" : "");
  }
  std::string pairs;
  for (size_t i = 0; i < words.size(); ++i)
    absl::StrAppend(&pairs, i % 2 == 0 ? " " : "/", words[i]);
  return pairs;
}

// Reads a move, in lower case, as people type it: with spaces for its dashes or
// slashes, by its first square alone where that leaves no doubt, or as nothing
// at all where there is just one move or the dice are to be rolled.
absl::StatusOr<Move> ReadTypedMove(const engine::GameSession& session,
                                   std::string_view text) {
  const Game& game = *session.game();
  const State& state = session.state();
  std::vector<Move> moves = session.LegalMoves();
  const std::string example = state.FormatMove(moves[moves.size() / 2]);
  if (text.empty()) {
    if (moves.size() == 1) return moves.front();
    if (const auto decision = state.cube_decision()) {
      if (state.turn() == decision->doubler) return decision->no_double;
      return BadInput("type take or drop");
    }
    return BadInput("type a move, such as ", example, ", or help");
  }

  absl::StatusOr<Move> as_written =
      state.ParseMove(text == "p" ? "pass" : text);
  if (as_written.ok() || state.cube_decision()) return as_written;

  std::erase_if(moves, [&](Move move) {
    const std::string name = state.FormatMove(move);
    return name.substr(0, name.find_first_of("-x")) != text;
  });
  if (moves.size() == 1) return moves.front();
  if (!moves.empty())
    return BadInput(text, " could be ", NameMoves(state, moves, " or "));

  std::vector<std::string> words =
      absl::StrSplit(text, absl::ByAnyChar(" \t,"), absl::SkipEmpty());
  const bool in_notation =
      game.for_points() && text.find_first_of("/-") != std::string::npos;
  std::erase_if(words, [](const std::string& word) {
    return word == "-" || word == "x" || word == "to";
  });
  if (words.size() < 2 || in_notation) return as_written;
  return state.ParseMove(JoinTypedWords(game, example, words));
}

class Dialogue {
 public:
  Dialogue(const DialogueOptions& options, std::ostream& out)
      : analyst_(options.analyst),
        opponent_(engine::NewOpponent(analyst_, {.threads = options.threads,
                                                 .seed = options.seed,
                                                 .may_resign = true})),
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
      // A plug-in's move may have a command's name, and then comes first.
      if (!game_->over() && words.second.empty() && !word.empty() &&
          game_->state().ParseMove(word).ok()) {
        SPAR_RETURN_IF_ERROR(PlayTyped(word));
        continue;
      }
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
    if (text == "moves" || text == "m") {
      out_ << NameMoves(game_->state(), game_->LegalMoves(), ", ") << '\n';
      return absl::OkStatus();
    }
    if (text == "resign") {
      game_->Resign();
      return Show();
    }
    return PlayTyped(text);
  }

  absl::Status PlayTyped(std::string_view text) {
    SPAR_ASSIGN_OR_RETURN(const Move move, ReadTypedMove(*game_, text));
    SPAR_RETURN_IF_ERROR(game_->Play(move));
    TellPointsInMatch();
    return Show();
  }

  absl::Status NewGame() {
    const Turn person = options_.person;
    SPAR_ASSIGN_OR_RETURN(
        engine::GameSession game,
        engine::GameSession::Begin(
            options_.start, {person, DeriveSeed(options_.seed, ++games_)}));
    game_ = std::make_unique<engine::GameSession>(std::move(game));
    saved_as_.clear();
    out_ << "A game of " << analyst_.game->name() << ". You are "
         << game_->view().NameSide(game_->state(), person, person)
         << ". Type help for the commands.\n";
    return Show();
  }

  // Plays on first, until the person has a move to make or the game is over.
  absl::Status Show() {
    for (;;) {
      out_.flush();
      const std::unique_ptr<State> before = game_->state().Clone();
      SPAR_ASSIGN_OR_RETURN(const bool moved, game_->Step(opponent_));
      if (!moved) break;
      TellLastMove(*before);
      TellPointsInMatch();
    }
    SPAR_ASSIGN_OR_RETURN(const engine::Adjudication count,
                          game_->Count(analyst_.network));
    TerminalStyle style = {.person = options_.person,
                           .colour = options_.colour};
    if (!moves().empty()) style.last_move = moves().back();
    out_ << '\n' << game_->view().DrawText(game_->state(), style);
    if (!count.dead.empty()) {
      out_ << "Counted as dead: " << NameMoves(game_->state(), count.dead, " ")
           << ".\n";
    }
    if (const auto result = game_->result()) {
      if (!result->reason.empty()) out_ << result->reason << ".\n";
      out_ << SayWhoWins(*result) << ".\n";
    }
    return absl::OkStatus();
  }

  void TellLastMove(const State& before) {
    const Turn person = options_.person;
    if (before.turn() == Turn::kChance) {
      // Backgammon's first roll belongs to whoever it lets begin.
      const Turn roller =
          analyst_.game->for_points() ? game_->state().turn() : before.viewer();
      out_ << (roller == person ? "You roll " : "Spar rolls ")
           << before.FormatMove(moves().back()) << ".\n";
    } else if (const auto decision = before.cube_decision()) {
      if (moves().back() != decision->no_double)
        out_ << "Spar " << before.FormatMove(moves().back()) << "s.\n";
    } else if (before.turn() == person) {
      out_ << "You cannot move.\n";
    } else {
      const std::string name =
          before.view().NameMove(before, moves().back(), person);
      out_ << (name == "pass" ? "Spar passes" : "Spar plays " + name) << ".\n";
    }
  }

  void TellPointsInMatch() {
    const auto points = game_->PointsInMatch(moves().size() - 1);
    if (!points) return;
    out_ << SayWhoWins(
                {*points > 0 ? Turn::kFirst : Turn::kSecond, std::abs(*points)})
         << ", and the match goes on.\n";
  }

  std::string SayWhoWins(const engine::GameSession::Result& result) const {
    if (!result.winner) return "The game is drawn";
    const bool won = result.winner == options_.person;
    std::string text = won ? "You win" : "Spar wins";
    if (result.resigned)
      text.insert(0, won ? "Spar resigns. " : "You resign. ");
    if (result.margin == 0) return text;
    return absl::StrCat(text, " by ",
                        Counted(result.margin, "point", "points"));
  }

  absl::Status Hint() {
    SPAR_ASSIGN_OR_RETURN(const engine::Ranking ranking,
                          engine::RankMoves(analyst_, game_->state()));
    for (const engine::RankedMove& move : ranking.moves) {
      out_ << absl::StrFormat("  %-24s ", game_->state().FormatMove(move.move))
           << (analyst_.game->for_points()
                   ? absl::StrFormat("%+.3f points", move.merit())
                   : absl::StrFormat("%3.0f%% to win",
                                     100 * engine::WinRate(move.value)))
           << (move.ply ? " at " + Counted(*move.ply, "ply", "plies") : "")
           << '\n';
    }
    return absl::OkStatus();
  }

  absl::Status ShowOwners() {
    if (!analyst_.game->encoding().has_ownership)
      return BadInput("only Go has owners");
    SPAR_ASSIGN_OR_RETURN(
        const std::vector<float> owners,
        engine::OwnershipOf(analyst_.game, game_->state(), *analyst_.network));
    SPAR_ASSIGN_OR_RETURN(const std::string picture,
                          game_->view().DrawOwners(game_->state(), owners));
    out_ << picture;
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

  const std::vector<Move>& moves() const { return game_->transcript().moves; }

  engine::Analyst analyst_;
  engine::Opponent opponent_;
  DialogueOptions options_;
  std::ostream& out_;
  std::unique_ptr<engine::GameSession> game_;
  uint64_t games_ = 0;
  Path saved_as_;
};

}  // namespace

absl::Status PlayWithPerson(const DialogueOptions& options,
                            engine::LineReader& in, std::ostream& out) {
  return Dialogue(options, out).Run(in);
}

}  // namespace spar::cli
