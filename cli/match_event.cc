#include "cli/match_event.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "cli/flags/model_argument.h"
#include "cli/flags/player_argument.h"
#include "cli/flags/record_argument.h"
#include "cli/subcommand.h"
#include "engine/players/player_spec.h"
#include "engine/registry.h"
#include "games/registry.h"

namespace spar::cli {
namespace {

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
      .pairs = (games + 1) / 2};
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
    SPAR_RETURN_IF_ERROR(player->NewBotGroup(stop)->NewBot()->NewGame(0));
    event.players.push_back(std::move(player));
  }
  SPAR_ASSIGN_OR_RETURN(event.judge, JudgeOf(flags, event));
  return event;
}

absl::StatusOr<std::vector<evaluator::MatchTrait>> TraitsOf(
    const MatchFlags& flags, const MatchEvent& event) {
  // A run folder's best network may be another one tomorrow, as may a program.
  std::string networks;
  std::string engines;
  for (const std::string& player : flags.players) {
    SPAR_ASSIGN_OR_RETURN(const engine::PlayerSpec spec,
                          engine::ParsePlayerSpec(player));
    SPAR_ASSIGN_OR_RETURN(const std::string network, ChecksumOfNetwork(spec));
    SPAR_ASSIGN_OR_RETURN(const std::string engine, IdentityOfEngine(spec));
    networks += network;
    engines += engine;
  }
  std::string openings;
  for (const auto& [start, moves] : event.openings)
    absl::StrAppend(&openings, start, " ", absl::StrJoin(moves, " "), "\n");
  const engine::MatchClock clock =
      event.clock.value_or(engine::MatchClock{.main = absl::ZeroDuration()});
  return std::vector<evaluator::MatchTrait>{
      {"another game or other rules", event.game->name()},
      {"other players, or the same in another order",
       absl::StrJoin(flags.players, "\n")},
      {"another network in one of the model files", networks},
      {"other openings", openings},
      {"another --clock, --gauntlet, --hub-level, --judge or --keep-luck",
       absl::StrCat(absl::ToDoubleSeconds(clock.main), "+",
                    absl::ToDoubleSeconds(clock.increment), "\n",
                    flags.gauntlet ? "gauntlet" : "", "\n", flags.hub_level,
                    "\n", flags.judge, "\n", flags.keep_luck ? "luck" : "")},
      {"an outside engine whose program or files have changed since", engines}};
}

}  // namespace spar::cli
