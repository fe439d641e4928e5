#include "cli/flags/match_flags.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "cli/flags/game_argument.h"
#include "cli/flags/model_argument.h"
#include "cli/flags/player_argument.h"
#include "cli/flags/record_argument.h"
#include "cli/flags/share_flag.h"
#include "cli/subcommand.h"
#include "engine/players/player_spec.h"
#include "engine/registry.h"
#include "games/registry.h"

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
  AddShareFlag(command, flags.share,
               "Play one of N shares of the match, and pool it with the "
               "others' records")
      ->needs("--records");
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
      absl::StrCat(
          "Each move's depth=N, nodes=N or move-time=SECONDS for hub: "
          "players, and the move-time of dxp: ones (default: the clock, or ",
          engine::kDefaultHubLevel, ")"));
  command
      .add_option("--judge", flags.judge,
                  "The network that finds the dead stones in games of Go with "
                  "an outside engine (default: the shipped one)")
      ->type_name("MODEL");
}

absl::StatusOr<evaluator::MatchTest> TestOf(const MatchFlags& flags,
                                            const MatchEvent& event) {
  evaluator::MatchTest test = {.sprt = {.alpha = flags.alpha,
                                        .beta = flags.beta,
                                        .stop_when_lopsided = false}};
  const std::vector<std::string_view> parts = absl::StrSplit(*flags.sprt, ',');
  if (parts.size() != 2 || !absl::SimpleAtod(parts[0], &test.sprt.elo0) ||
      !absl::SimpleAtod(parts[1], &test.sprt.elo1))
    return BadInput("write ELO0,ELO1, as in 0,20");
  SPAR_ASSIGN_OR_RETURN(test.sprt.model,
                        rating::ParseEloModel(flags.sprt_model));
  SPAR_RETURN_IF_ERROR(rating::CheckSprt(test.sprt));
  if (flags.sprt_on == "wins") return test;
  if (!event.single_games_for_points)
    return BadInput(flags.game, " is won or lost, so leave out --sprt-on");
  test.on = evaluator::MatchTest::On::kPoints;
  return test;
}

absl::StatusOr<evaluator::TournamentPlan> PlanOf(const MatchFlags& flags,
                                                 const MatchEvent& event) {
  const int games =
      flags.games.value_or(flags.sprt ? kMaxMatchGames : kDefaultMatchGames);
  if (games % 2 != 0)
    LogLine(absl::StrCat("playing ", games + 1, " games, as they go in pairs"));
  evaluator::TournamentPlan plan = {
      .players = static_cast<int>(flags.players.size()),
      .gauntlet = flags.gauntlet,
      .pairs = (games + 1) / 2,
      .share = flags.share};
  plan.patience = std::max<int64_t>(plan.patience, event.openings.size());
  if (!flags.sprt) return plan;
  const absl::StatusOr<evaluator::MatchTest> test = TestOf(flags, event);
  if (!test.ok())
    return BadInput("--sprt ", *flags.sprt, ": ", test.status().message());
  plan.test = *test;
  return plan;
}

// Null if no game needs one. It is not left to the players, as a weak network
// takes its own dead stones for living.
absl::StatusOr<std::unique_ptr<engine::Adjudicator>> JudgeOf(
    const MatchFlags& flags, const MatchEvent& event) {
  const bool named = !flags.judge.empty();
  const auto new_judge = engine::EngineModuleOf(*event.game).new_adjudicator;
  if (new_judge == nullptr) {
    if (named) return BadInput("--judge is for Go, not ", flags.game);
    return nullptr;
  }
  const auto outside = [](const auto& one) { return one->needs_adjudicator(); };
  if (!named && std::ranges::none_of(event.players, outside)) return nullptr;

  const absl::StatusOr<engine::ModelAndGame> opened =
      engine::OpenModel(named ? flags.judge : event.game->name());
  if (!named && absl::IsNotFound(opened.status())) {
    LogLine("no shipped network is installed to find dead stones; see --judge");
    return nullptr;
  }
  if (!opened.ok()) return BadInput("--judge: ", opened.status().message());
  if (opened->game->family() != event.game->family())
    return BadInput("--judge ", flags.judge, " plays ", opened->model.game);
  SPAR_ASSIGN_OR_RETURN(auto network,
                        engine::LoadNetworkFor(opened->model, *event.game,
                                               flags.network.backend));
  return new_judge(event.game, std::move(network));
}

}  // namespace

void AddMatchFlags(CLI::App& command, MatchFlags& flags) {
  command.add_option("GAME", flags.game, "Such as go9")
      ->required()
      ->transform(PluginByPath());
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

absl::StatusOr<MatchEvent> PrepareMatch(const MatchFlags& flags,
                                        EvaluationMeter& meter,
                                        const std::stop_token& stop) {
  MatchEvent event;
  SPAR_ASSIGN_OR_RETURN(event.game, MakeGame(flags.game));
  event.single_games_for_points =
      event.game->for_points() && !event.game->Start()->in_match();
  if (std::isnan(flags.engine_timeout))
    return BadInput("--engine-timeout must be a number");
  if (flags.clock) {
    const absl::StatusOr<engine::MatchClock> clock =
        engine::ParseMatchClock(*flags.clock);
    if (!clock.ok())
      return BadInput("--clock ", *flags.clock, ": ", clock.status().message());
    event.clock = *clock;
  }
  if (!flags.openings.empty()) {
    SPAR_ASSIGN_OR_RETURN(event.openings,
                          ReadOpenings(flags.openings, event.game));
  }
  SPAR_ASSIGN_OR_RETURN(event.plan, PlanOf(flags, event));

  PlayerOptions options = {
      .backend = flags.network.backend,
      .engine_timeout = absl::Seconds(flags.engine_timeout),
      .clocked = event.clock.has_value(),
      .meter = &meter};
  // Each side has the move in half of a thread's games.
  if (!event.clock)
    options.backend.workload.batch = (flags.parallel_games + 1) / 2;
  if (event.clock || !flags.hub_level.empty())
    options.hub_level = flags.hub_level;
  for (const std::string& argument : flags.players) {
    SPAR_ASSIGN_OR_RETURN(auto player,
                          MakePlayer(argument, event.game, options));
    // A program that serves one caller may end once a trial hangs up.
    if (!player->single_bot())
      SPAR_RETURN_IF_ERROR(player->NewBotGroup(stop)->NewBot()->NewGame(0));
    event.players.push_back(std::move(player));
  }
  SPAR_ASSIGN_OR_RETURN(event.judge, JudgeOf(flags, event));
  return event;
}

absl::StatusOr<std::vector<evaluator::MatchTrait>> TraitsOf(
    const MatchFlags& flags, const MatchEvent& event) {
  // A run folder's best network may be another one tomorrow, as may a program.
  std::string styles;
  std::string limited;
  std::string networks;
  std::string engines;
  for (const std::string& player : flags.players) {
    SPAR_ASSIGN_OR_RETURN(const engine::PlayerSpec spec,
                          engine::ParsePlayerSpec(player));
    SPAR_ASSIGN_OR_RETURN(const std::string network, ChecksumOfNetwork(spec));
    SPAR_ASSIGN_OR_RETURN(const std::string engine, IdentityOfEngine(spec));
    absl::StrAppend(&styles, StyleOfPlayer(spec), "\n");
    // Under a clock, it matters whether the usual limits are spelt out.
    if (event.clock) limited += spec.limits_given ? "y" : "n";
    networks += network;
    engines += engine;
  }
  std::string openings;
  for (const auto& [start, moves] : event.openings)
    absl::StrAppend(&openings, start, " ", absl::StrJoin(moves, " "), "\n");
  const engine::MatchClock clock =
      event.clock.value_or(engine::MatchClock{.main = absl::ZeroDuration()});
  SPAR_ASSIGN_OR_RETURN(const std::string judge,
                        flags.judge.empty()
                            ? std::string()
                            : ChecksumOfNetwork({.source = flags.judge}));
  const auto terms = [&](std::string_view named_judge) {
    return absl::StrCat(absl::ToDoubleSeconds(clock.main), "+",
                        absl::ToDoubleSeconds(clock.increment), "\n",
                        flags.gauntlet ? "gauntlet" : "", "\n", flags.hub_level,
                        "\n", named_judge, "\n", flags.keep_luck ? "luck" : "");
  };
  return std::vector<evaluator::MatchTrait>{
      {"another game or other rules", event.game->name()},
      {"other players, or the same in another order", styles,
       absl::StrJoin(flags.players, "\n")},
      {"another network in one of the model files, or those in another order",
       networks},
      {"other openings", openings},
      {"another --clock, --gauntlet, --hub-level, --judge or --keep-luck",
       terms(judge + limited), terms(flags.judge)},
      {"an outside engine whose command, program or files have changed since",
       engines}};
}

}  // namespace spar::cli
