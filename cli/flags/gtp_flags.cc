#include "cli/flags/gtp_flags.h"

#include <cstddef>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/status.h"
#include "games/go/rules.h"

namespace spar::cli {
namespace {

// Unlike CLI::Range, it refuses "nan".
CLI::Validator NumberUpTo(double most) {
  const auto check = [most](const std::string& text) -> std::string {
    double number = 0;
    if (absl::SimpleAtod(text, &number) && number >= 0 && number <= most)
      return "";
    return absl::StrCat("'", text, "' is not a number from 0 to ", most);
  };
  return {check, ""};
}

}  // namespace

void AddGtpFlags(CLI::App& command, GtpFlags& flags) {
  const auto for_go = [&](CLI::Option* option) {
    flags.options.push_back(option);
    return option->group("For Go");
  };
  const auto set_lag = [&flags](double seconds) {
    flags.engine.lag = absl::Seconds(seconds);
  };
  // Keeping a subtree takes a second copy.
  const auto set_memory = [&flags](int megabytes) {
    flags.engine.search.max_tree_bytes =
        (static_cast<size_t>(megabytes) << 20) / 2;
  };
  for_go(command.add_option("--game", flags.game,
                            "The size and rules to start with, such as "
                            "go19,scoring=territory,komi=6.5"))
      ->type_name("GAME");
  for_go(command.add_option_function<double>(
             "--lag", set_lag,
             "Seconds that each move loses on its way to the clock (default: "
             "0.02)"))
      ->check(NumberUpTo(60));
  for_go(command.add_option("--resign", flags.engine.resign_below,
                            "The chance of winning below which to resign "
                            "(default: 0.02); 0 never resigns"))
      ->check(NumberUpTo(0.5));
  for_go(command.add_flag("--ponder", flags.engine.ponder,
                          "Search on the opponent's time"));
  for_go(command.add_flag("--friendly-pass", flags.friendly_pass,
                          "Under area scoring, pass without capturing the "
                          "dead stones"));
  for_go(command.add_option_function<int>(
             "--memory", set_memory,
             "Megabytes for the search tree (default: 1024)"))
      ->check(CLI::Range(1, 32'768).description(""));
  flags.server.version = SPAR_VERSION;
  for_go(command.add_option("--gtp-name", flags.server.name,
                            "The reply to `name`, which some GUIs check"));
  for_go(command.add_option("--gtp-version", flags.server.version,
                            "The reply to `version`"));
}

absl::Status CheckNoGtpFlags(const GtpFlags& flags, const Game& game) {
  for (const CLI::Option* option : flags.options) {
    if (option->count() > 0) {
      return BadInput(option->get_name(), " is for Go, and this network plays ",
                      game.name());
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<engine::GoGame> FirstGame(const GtpFlags& flags,
                                         const Game& trained) {
  SPAR_ASSIGN_OR_RETURN(
      go::Rules rules,
      go::ParseRules(flags.game.empty() ? trained.name() : flags.game));
  if (std::exchange(rules.handicap, 0) > 0 && !flags.game.empty()) {
    return BadInput("--game ", flags.game,
                    ": in GTP the controller gives the handicap, with "
                    "fixed_handicap, place_free_handicap or set_free_handicap");
  }
  engine::GoGame game = engine::GoGame::Start(rules);
  game.friendly_pass = flags.friendly_pass;
  game.scoring_known = absl::StrContains(flags.game, "scoring=");
  return game;
}

}  // namespace spar::cli
