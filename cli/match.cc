#include "evaluator/match.h"

#include <cstdint>
#include <iostream>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "cli/match_log.h"
#include "cli/match_report.h"
#include "cli/network_flags.h"
#include "cli/player_argument.h"
#include "cli/subcommand.h"
#include "games/registry.h"

namespace spar::match_command {
namespace {

constexpr int kDefaultGames = 100;
constexpr int kMaxGames = 1'000'000'000;

struct Flags {
  std::string game;
  std::vector<std::string> players;
  std::optional<int> games;
  std::optional<std::string> sprt;
  uint64_t seed = std::random_device()();
  std::string records;
  bool json = false;
  bool keep_luck = false;
  int parallel_games = MatchOptions().parallel_games;
  double engine_timeout = 60;
  std::string hub_level = kDefaultHubLevel;
  NetworkFlags network;
};

// All that the matches between each two players share.
struct Event {
  std::shared_ptr<const Game> game;
  std::vector<std::unique_ptr<Player>> players;
  std::optional<Sprt> sprt;
  int64_t pairs = 0;
  MatchOptions options;
  RecordFile records;
};

absl::StatusOr<Sprt> ParseSprt(std::string_view text) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, ',');
  Sprt sprt = {.stop_when_lopsided = false};
  absl::Status status =
      absl::InvalidArgumentError("write ELO0,ELO1, as in 0,20");
  if (parts.size() == 2 && absl::SimpleAtod(parts[0], &sprt.elo0) &&
      absl::SimpleAtod(parts[1], &sprt.elo1)) {
    status = CheckSprt(sprt);
  }
  if (status.ok()) return sprt;
  return absl::InvalidArgumentError(
      absl::StrCat("--sprt ", text, ": ", status.message()));
}

absl::StatusOr<Event> Prepare(const Flags& flags, const std::stop_token& stop) {
  Event event;
  SPAR_ASSIGN_OR_RETURN(event.game, MakeGame(flags.game));
  if (flags.sprt) {
    SPAR_ASSIGN_OR_RETURN(event.sprt, ParseSprt(*flags.sprt));
  }
  const PlayerOptions options = {flags.network.backend,
                                 absl::Seconds(flags.engine_timeout),
                                 flags.hub_level};
  for (const std::string& argument : flags.players) {
    SPAR_ASSIGN_OR_RETURN(auto player,
                          MakePlayer(argument, event.game, options));
    // An engine that will not start should not be found out hours later.
    if (event.players.size() >= 2)
      SPAR_RETURN_IF_ERROR(player->NewTeam(stop)->NewSeat()->NewGame(0));
    event.players.push_back(std::move(player));
  }
  SPAR_ASSIGN_OR_RETURN(event.records, RecordFile::Open(flags.records));

  const int games =
      flags.games.value_or(flags.sprt ? kMaxGames : kDefaultGames);
  if (games % 2 != 0)
    LogLine(absl::StrCat("playing ", games + 1, " games, as they go in pairs"));
  event.pairs = (games + 1) / 2;
  event.options = {.seed = flags.seed,
                   .threads = flags.network.threads,
                   .parallel_games = flags.parallel_games,
                   .measure_luck = !flags.keep_luck};
  return event;
}

absl::Status Play(Event& event, Standing& standing,
                  const std::stop_token& stop) {
  std::stop_source done;
  const std::stop_callback relay(stop, [&] { done.request_stop(); });
  MatchLog log(*event.game, standing, event.records);
  absl::Status logged;
  int64_t next = 0;
  const MatchCallbacks callbacks = {
      .next_pair =
          [&] {
            return next < event.pairs ? std::optional(next++) : std::nullopt;
          },
      .on_pair =
          [&](const PairReport& pair) {
            logged.Update(log.Add(pair));
            if (!logged.ok() || standing.decided()) done.request_stop();
          },
  };
  absl::Status status = PlayMatch(*event.game, *event.players[standing.player],
                                  *event.players[standing.opponent],
                                  event.options, callbacks, done.get_token());
  status.Update(logged);
  status.Update(log.Finish());
  return status;
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(Event event, Prepare(flags, stop));
  const auto format = flags.json ? FormatStandingJson : FormatStanding;
  const int players = static_cast<int>(event.players.size());
  std::vector<Standing> standings;
  for (int a = 0; a < players && !stop.stop_requested(); ++a) {
    for (int b = a + 1; b < players && !stop.stop_requested(); ++b) {
      Standing standing = {a,          b,  flags.seed,
                           event.sprt, {}, event.game->for_points()};
      absl::Status status = Play(event, standing, stop);
      if (Total(standing.tally.games) > 0)
        std::cout << format(standing, flags.players) << std::flush;
      if (!status.ok()) return status;
      standings.push_back(standing);
    }
  }
  if (stop.stop_requested()) {
    LogLine("stopped; the games in progress were not counted");
  } else if (players > 2 && !flags.json) {
    std::cout << FormatRatings(standings, flags.players);
  }
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("GAME", flags->game, "Such as go9")->required();
  command
      .add_option("PLAYER", flags->players,
                  absl::StrCat("Two or more of ", kPlayerForms))
      ->required()
      ->expected(2, -1);
  command
      .add_option("--games", flags->games,
                  "Between each two players (default: 100, or with --sprt "
                  "until it decides)")
      ->check(CLI::Range(1, kMaxGames));
  command
      .add_option("--sprt", flags->sprt,
                  "Stop once the first player's lead is shown to be ELO1 "
                  "(pass) rather than ELO0 (fail), or the reverse")
      ->type_name("ELO0,ELO1");
  command
      .add_option("--seed", flags->seed,
                  "Fixes the openings and our players' choices (default: a new "
                  "one each time)")
      ->check(CLI::Range(int64_t{0}, INT64_MAX).description(""));
  command.add_option("--records", flags->records, "Write the games here")
      ->type_name("FILE");
  command.add_flag("--json", flags->json, "Print one JSON object a match");
  command.add_flag(
      "--keep-luck", flags->keep_luck,
      "Spend no time on taking the luck of the dice out of the points");
  command
      .add_option("--parallel-games", flags->parallel_games,
                  "Games that share a thread and its batches (default: 32)")
      ->check(CLI::Range(1, 4096));
  command
      .add_option(
          "--engine-timeout", flags->engine_timeout,
          "Seconds that an outside engine gets for a reply (default: 60)")
      ->check(CLI::Range(0.01, 86400.0));
  command
      .add_option(
          "--hub-level", flags->hub_level,
          "Each move's depth=N, nodes=N or move-time=SECONDS for hub: players")
      ->capture_default_str();
  AddNetworkFlags(command, flags->network);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kMatch("match", "Play a match, or a round robin", Define);

}  // namespace
}  // namespace spar::match_command
