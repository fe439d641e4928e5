#include "cli/flags/match_flags.h"

#include "absl/strings/str_cat.h"
#include "cli/flags/player_argument.h"

namespace spar::cli {
namespace {

constexpr int kMaxMatchPlayers = 100;

void AddScheduleFlags(CLI::App& command, MatchFlags& flags) {
  command.add_flag("--gauntlet", flags.gauntlet,
                   "The first player meets the others, who do not meet");
  command
      .add_option("--games", flags.games,
                  "Between each two players (default: 100, or with --sprt "
                  "until it decides)")
      ->check(CLI::Range(1, kMaxMatchGames));
  command
      .add_option("--clock", flags.clock,
                  "Each side's seconds for a game, and more for each move, as "
                  "in 10+0.1")
      ->type_name("S[+S]");
  command
      .add_option("--openings", flags.openings,
                  "Begin the pairs from the games of this SGF or PDN file")
      ->type_name("FILE");
  command
      .add_option("--seed", flags.seed,
                  "Fixes the openings and our players' choices (default: that "
                  "of the records, or a new one)")
      ->check(CLI::Range(int64_t{0}, INT64_MAX).description(""));
  command
      .add_option("--records", flags.records,
                  "Write the games here, and resume from those that are there")
      ->type_name("FILE");
}

void AddSprtFlags(CLI::App& command, MatchFlags& flags) {
  CLI::Option* sprt =
      command
          .add_option("--sprt", flags.sprt,
                      "Stop once the first player's lead is shown to be ELO1 "
                      "(pass) rather than ELO0 (fail), or the reverse")
          ->type_name("ELO0,ELO1");
  command
      .add_option("--sprt-alpha", flags.alpha,
                  "Its chance of passing a lead of ELO0 (default: 0.05)")
      ->needs(sprt);
  command
      .add_option("--sprt-beta", flags.beta,
                  "Its chance of failing a lead of ELO1 (default: 0.05)")
      ->needs(sprt);
  command
      .add_option(
          "--sprt-model", flags.sprt_model,
          "Its scale of Elo: logistic (default), normalized or bayesian")
      ->needs(sprt);
  command
      .add_option("--sprt-on", flags.sprt_on,
                  "What it counts: wins (default), or in backgammon points")
      ->check(CLI::IsMember({"wins", "points"}).description(""))
      ->needs(sprt);
}

void AddEngineFlags(CLI::App& command, MatchFlags& flags) {
  command
      .add_option(
          "--engine-timeout", flags.engine_timeout,
          "Seconds that an outside engine gets for a reply (default: 60)")
      ->check(CLI::Range(0.01, 86400.0));
  command.add_option(
      "--hub-level", flags.hub_level,
      absl::StrCat("Each move's depth=N, nodes=N or move-time=SECONDS for hub: "
                   "players (default: the clock, or ",
                   engine::kDefaultHubLevel, ")"));
  command
      .add_option("--judge", flags.judge,
                  "The network that finds the dead stones in games of Go with "
                  "an outside engine (default: the shipped one)")
      ->type_name("MODEL");
}

}  // namespace

void AddMatchFlags(CLI::App& command, MatchFlags& flags) {
  command.add_option("GAME", flags.game, "Such as go9")->required();
  command
      .add_option("PLAYER", flags.players,
                  absl::StrCat("Two or more of ", kPlayerForms))
      ->required()
      ->expected(2, kMaxMatchPlayers);
  AddScheduleFlags(command, flags);
  command.add_flag("--json", flags.json,
                   "Print one JSON object for each two players who met");
  AddSprtFlags(command, flags);
  command.add_flag(
      "--keep-luck", flags.keep_luck,
      "Spend no time on taking the luck of the dice out of the points");
  AddEngineFlags(command, flags);
  command
      .add_option("--parallel-games", flags.parallel_games,
                  "Games that share a thread and its batches (default: 32)")
      ->check(CLI::Range(1, 4096));
  AddNetworkFlags(command, flags.network);
}

}  // namespace spar::cli
