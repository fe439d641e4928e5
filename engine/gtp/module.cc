#include "engine/gtp/module.h"

#include <unistd.h>

#include <iostream>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "engine/gtp/go_choice.h"
#include "engine/gtp/go_engine.h"
#include "engine/gtp/player.h"
#include "engine/gtp/server.h"
#include "games/go/go.h"

namespace spar::engine {
namespace {

std::vector<ServerFlag> GtpFlags() {
  const GoEngineOptions usual;
  return {
      {"--game",
       "The size and rules to start with, such as "
       "go19,scoring=territory,komi=6.5",
       "", "GAME"},
      {.name = "--lag",
       .help = "Seconds that each move loses on its way to the clock (default: "
               "0.02)",
       .usual = absl::ToDoubleSeconds(usual.lag),
       .most = 60},
      {.name = "--resign",
       .help = "The chance of winning below which to resign (default: 0.02); 0 "
               "never resigns",
       .usual = double{usual.resign_below},
       .most = 0.5},
      {"--ponder", "Search on the opponent's time", false},
      {"--friendly-pass",
       "Under area scoring, pass without capturing the dead stones", false},
      {.name = "--memory",
       .help = "Megabytes for the search tree (default: 1024)",
       .usual = 1024,
       .least = 1,
       .most = 32'768},
      {"--gtp-name", "The reply to `name`, which some GUIs check",
       GtpOptions().name},
      {"--gtp-version", "The reply to `version`", SPAR_VERSION}};
}

absl::StatusOr<GoGame> FirstGame(const ServerSetup& setup) {
  const auto& name = setup.flag<std::string>("--game");
  SPAR_ASSIGN_OR_RETURN(
      go::Rules rules,
      go::ParseRules(name.empty() ? setup.game->name() : name));
  if (std::exchange(rules.handicap, 0) > 0 && !name.empty()) {
    return BadInput("--game ", name,
                    ": in GTP the controller gives the handicap, with "
                    "fixed_handicap, place_free_handicap or set_free_handicap");
  }
  GoGame game = GoGame::Start(rules);
  game.friendly_pass = setup.flag<bool>("--friendly-pass");
  game.scoring_known = absl::StrContains(name, "scoring=");
  return game;
}

absl::Status SpeakGtp(const ServerSetup& setup) {
  SPAR_ASSIGN_OR_RETURN(const GoGame first, FirstGame(setup));
  const auto megabytes = static_cast<size_t>(setup.flag<int>("--memory"));
  const GoEngineOptions options = {
      .limits = setup.limits,
      .clock_lifts_visits = !setup.visits_given,
      .lag = absl::Seconds(setup.flag<double>("--lag")),
      .resign_below = static_cast<float>(setup.flag<double>("--resign")),
      .ponder = setup.flag<bool>("--ponder"),
      .search = {.threads = setup.threads,
                 // Keeping a subtree takes a second copy.
                 .puct = {.max_tree_bytes = (megabytes << 20) / 2},
                 .seed = setup.seed}};
  SPAR_ASSIGN_OR_RETURN(const auto engine,
                        GoEngine::Create(first, setup.load, options));
  const auto warn = [&](std::string_view cause) {
    setup.log(absl::StrCat("error: ", cause));
  };
  ServeGtp(*engine,
           {setup.flag<std::string>("--gtp-name"),
            setup.flag<std::string>("--gtp-version"), warn},
           STDIN_FILENO, std::cout);
  return absl::OkStatus();
}

// As between people, who lift the dead stones.
GoGame FriendlyGame(const go::Rules& rules, std::span<const Move> moves) {
  GoGame game = GoGame::Start(rules);
  game.friendly_pass = true;
  const auto position = go::Position::Start(rules);
  for (const Move move : moves) {
    game.Add(position->mover(), move);
    position->Play(move);
  }
  game.mover = position->mover();
  return game;
}

// Passes once all is settled.
Opponent NewGoOpponent(const Analyst& analyst, const OpponentOptions& options) {
  const go::Rules rules = *go::RulesOf(*analyst.game);
  GoEngineOptions engine = {.limits = analyst.limits};
  engine.limits.value_matters = false;
  engine.search.threads = options.threads;
  engine.search.seed = options.seed;
  // Whoever gives a handicap begins far behind, and waits for mistakes.
  if (!options.may_resign || rules.handicap > 0) engine.resign_below = 0;
  const auto search =
      std::make_shared<GoSearch>(analyst.game, *analyst.network, engine.search);
  return [=, resignation = GoResignation(engine.resign_below)](
             const State& state, std::span<const Move> moves) mutable
             -> absl::StatusOr<std::optional<Move>> {
    // A free handicap is being placed, which GoGame knows nothing of.
    if (!state.IsLegal(rules.pass()))
      return ChooseVaried(analyst, state, moves.size(), options.seed);
    const GoGame game = FriendlyGame(rules, moves);
    // The final count is made in full, so the choice to pass must be too.
    SPAR_ASSIGN_OR_RETURN(
        const GoSearch::Choice choice,
        search->Choose(game, engine.limits, {.judge_in_time = false}));
    if (resignation.GivesUp(game, choice.expected) &&
        choice.move != rules.pass())
      return std::nullopt;
    return choice.move;
  };
}

std::string GoWithHandicap(std::string_view name, int stones) {
  return absl::StrCat(name, ",handicap=", stones,
                      absl::StrContains(name, "komi=") ? "" : ",komi=0.5");
}

}  // namespace

EngineModule GoEngineModule() {
  const auto new_gtp_player = [](const PlayerSetup& setup) {
    return NewGtpPlayer(setup.name, setup.game, setup.spec.source,
                        setup.timeout);
  };
  return {.families = go::Module().families,
          .title = "Go",
          .serve = SpeakGtp,
          .flags = GtpFlags(),
          .players = {{.name = "gtp",
                       .id = 2,
                       .make = new_gtp_player,
                       .takes_command = true}},
          .new_adjudicator = NewGoAdjudicator,
          .count_without = CountGoWithout,
          .new_reviewer = NewGoReviewer,
          .new_opponent = NewGoOpponent,
          .name_with_handicap = GoWithHandicap};
}

}  // namespace spar::engine
