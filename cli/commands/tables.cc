#include <iostream>
#include <memory>
#include <optional>
#include <string>

#include "absl/strings/str_format.h"
#include "base/core_budget.h"
#include "base/status.h"
#include "cli/flags/game_argument.h"
#include "cli/flags/network_flags.h"
#include "cli/reports/live_panel.h"
#include "cli/subcommand.h"
#include "games/endgame_tables.h"
#include "games/registry.h"

namespace spar::cli::tables_command {
namespace {

struct Flags {
  std::string game;
  std::optional<int> pieces;
  int threads = AvailableCores();
};

// Redrawn on a terminal, and otherwise a line for each tenth.
class ProgressBar {
 public:
  void Show(double share) {
    constexpr int kWidth = 50;
    const int percent = static_cast<int>(100 * share);
    if (percent < next_percent_) return;
    const std::string bar =
        absl::StrFormat("[%-*s] %3d%%", kWidth,
                        std::string(kWidth * percent / 100, '#'), percent);
    if (LivePanel::IsPossible()) {
      panel_.Show(bar + "\n");
      next_percent_ = percent + 1;
    } else {
      panel_.Log(bar);
      next_percent_ = percent - (percent % 10) + 10;
    }
  }
  void Clear() { panel_.Show(""); }

 private:
  LivePanel panel_;
  int next_percent_ = 0;
};

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(flags.game));
  EndgameTables* tables = game->endgame_tables();
  if (tables == nullptr) return BadInput(game->name(), " has no tables");
  if (tables->sizes().most == 0) {
    if (flags.pieces)
      return BadInput("--pieces: the table of ", game->family(),
                      " has one size");
    SPAR_RETURN_IF_ERROR(tables->Open({}));
    std::cout << "The table of " << game->family()
              << " takes a moment to build, so every command builds its own.\n";
    return absl::OkStatus();
  }
  const int pieces = flags.pieces.value_or(tables->sizes().usual);
  if (pieces < 2 || pieces > tables->sizes().most) {
    return BadInput("--pieces ", pieces, ": the tables of ", game->family(),
                    " have 2 to ", tables->sizes().most);
  }
  const Path folder = EndgameTableFolder().value_or("");
  if (folder.empty())
    return BadInput("the tables have no folder; name one in SPAR_TABLES");

  ProgressBar bar;
  const absl::Status status =
      tables->Open({folder, pieces, flags.threads,
                    [&](double share) { bar.Show(share); }, stop});
  bar.Clear();
  if (absl::IsCancelled(status))
    return absl::AbortedError("stopped; the same command takes up the work");
  SPAR_RETURN_IF_ERROR(status);
  std::cout << "The tables of " << game->family() << " for up to " << pieces
            << " pieces are in " << folder.string() << ".\n";
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("GAME", flags->game, "Such as english")
      ->required()
      ->transform(PluginByPath());
  command.add_option("--pieces", flags->pieces,
                     "The most on the board (default: 5; at most 6 on 8x8)");
  AddThreadsFlag(command, flags->threads);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kTables("tables", "Build or check a game's endgame tables",
                         Define);

}  // namespace
}  // namespace spar::cli::tables_command
