#include "engine/gtp/commands.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "base/files.h"
#include "base/output_file.h"
#include "base/status.h"
#include "engine/gtp/analysis.h"
#include "engine/gtp/go_game.h"
#include "engine/gtp/go_rule_sets.h"
#include "games/go/notation.h"
#include "games/go/scoring/count.h"
#include "search/game_clock.h"

namespace spar::engine::gtp {

absl::StatusOr<go::Colour> ParseColour(std::string_view text) {
  const std::string name = absl::AsciiStrToLower(text);
  if (name == "b" || name == "black") return go::Colour::kBlack;
  if (name == "w" || name == "white") return go::Colour::kWhite;
  return SyntaxError();
}

absl::StatusOr<int> ParseCount(std::string_view text) {
  int count = 0;
  if (absl::SimpleAtoi(text, &count) && count >= 0) return count;
  return SyntaxError();
}

absl::StatusOr<float> ParseNumber(std::string_view text) {
  float number = 0;
  if (absl::SimpleAtof(text, &number) && std::isfinite(number)) return number;
  return SyntaxError();
}

absl::StatusOr<Move> ParseVertex(const go::Rules& rules, std::string_view text,
                                 std::string_view off_board) {
  absl::StatusOr<Move> move = go::ParseVertex(rules, text);
  if (move.ok()) return move;
  return go::ParseVertex({.size = go::kMaxSize}, text).ok() ? Failure(off_board)
                                                            : SyntaxError();
}

namespace {

using Reply = absl::StatusOr<std::string>;

struct Call {
  GoEngine& engine;
  GtpServer& server;
  std::span<const std::string> arguments;
};

// An empty reply, or the failure.
Reply Done(const absl::Status& status) {
  return status.ok() ? Reply("") : Reply(status);
}

std::string FormatVertices(const go::Rules& rules,
                           std::span<const Move> moves) {
  return absl::StrJoin(moves, " ", [&](std::string* text, Move move) {
    *text += go::FormatVertex(rules, move);
  });
}

// The commands that set up a game and change it.

Reply BoardSize(const Call& call) {
  GoGame game = call.engine.game();
  SPAR_ASSIGN_OR_RETURN(game.rules.size, ParseCount(call.arguments[0]));
  if (game.rules.size < go::kMinSize || game.rules.size > go::kMaxSize)
    return Failure("unacceptable size");
  game.Clear();
  return Done(call.engine.NewGame(std::move(game)));
}

Reply ClearBoard(const Call& call) {
  GoGame game = call.engine.game();
  game.Clear();
  return Done(call.engine.NewGame(std::move(game)));
}

Reply Komi(const Call& call) {
  GoGame game = call.engine.game();
  SPAR_ASSIGN_OR_RETURN(game.rules.komi, ParseNumber(call.arguments[0]));
  if (std::abs(game.rules.komi) > go::kMaxKomi)
    return Failure("unacceptable komi");
  return Done(call.engine.SetGame(std::move(game)));
}

Reply Play(const Call& call) {
  GoGame game = call.engine.game();
  SPAR_ASSIGN_OR_RETURN(game.mover, ParseColour(call.arguments[0]));
  SPAR_ASSIGN_OR_RETURN(
      const Move move,
      ParseVertex(game.rules, call.arguments[1], "illegal move"));
  if (!game.SomeRulesAllow(move)) return Failure("illegal move");
  game.Add(game.mover, move);
  return Done(call.engine.SetGame(std::move(game)));
}

Reply Undo(const Call& call) {
  GoGame game = call.engine.game();
  if (game.plays.empty()) return Failure("cannot undo");
  game.mover = game.plays.back().colour;
  game.plays.pop_back();
  return Done(call.engine.SetGame(std::move(game)));
}

absl::Status CheckBoardIsEmpty(const GoGame& game) {
  const go::SetUp stones = go::SetUpOf(*game.Replay());
  if (stones.black.empty() && stones.white.empty()) return absl::OkStatus();
  return Failure("board not empty");
}

absl::StatusOr<int> ParseHandicap(const Call& call, go::Placement placement) {
  SPAR_ASSIGN_OR_RETURN(const int stones, ParseCount(call.arguments[0]));
  const GoGame& game = call.engine.game();
  if (stones < 2 || stones > go::MaxHandicap(game.rules.size, placement))
    return Failure("invalid number of stones");
  SPAR_RETURN_IF_ERROR(CheckBoardIsEmpty(game));
  return stones;
}

// Replies with the points.
Reply PutDownHandicap(GoEngine& engine, const std::vector<Move>& points) {
  GoGame game = engine.game();
  game.Clear();
  game.set_up.black = points;
  game.mover = game.set_up.mover = go::Colour::kWhite;
  if (points.size() < 2 || !go::Position::Start(game.rules, game.set_up).ok())
    return Failure("bad vertex list");
  SPAR_RETURN_IF_ERROR(engine.SetGame(std::move(game)));
  return FormatVertices(engine.game().rules, points);
}

Reply FixedHandicap(const Call& call) {
  go::Rules rules = call.engine.game().rules;
  SPAR_ASSIGN_OR_RETURN(rules.handicap,
                        ParseHandicap(call, go::Placement::kFixed));
  return PutDownHandicap(call.engine, go::HandicapPoints(rules));
}

Reply PlaceFreeHandicap(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const int stones,
                        ParseHandicap(call, go::Placement::kFree));
  SPAR_ASSIGN_OR_RETURN(const std::vector<Move> points,
                        call.engine.ChooseHandicap(stones));
  return PutDownHandicap(call.engine, points);
}

Reply SetFreeHandicap(const Call& call) {
  const GoGame& game = call.engine.game();
  std::vector<Move> points;
  for (const std::string& vertex : call.arguments) {
    SPAR_ASSIGN_OR_RETURN(points.emplace_back(),
                          ParseVertex(game.rules, vertex, "bad vertex list"));
  }
  SPAR_RETURN_IF_ERROR(CheckBoardIsEmpty(game));
  return Done(PutDownHandicap(call.engine, points).status());
}

Reply LoadSgf(const Call& call) {
  int move_number = std::numeric_limits<int>::max();
  if (call.arguments.size() > 1) {
    SPAR_ASSIGN_OR_RETURN(move_number, ParseCount(call.arguments[1]));
  }
  absl::StatusOr<GoGame> game =
      ReadGoGame(call.arguments[0], move_number, call.engine.game());
  if (game.ok()) return Done(call.engine.NewGame(*std::move(game)));
  call.server.Warn(game.status().message());
  return Failure("cannot load file");
}

Reply PrintSgf(const Call& call) {
  std::optional<go::Verdict> verdict;
  if (call.engine.game().Replay()->stopped()) {
    SPAR_ASSIGN_OR_RETURN(verdict, call.engine.Judge());
  }
  std::string sgf = FormatGoGame(call.engine.game(), verdict);
  if (call.arguments.empty() || call.arguments[0] == "-") return sgf;
  return Done(WriteOutputFile(call.arguments[0], FileKind::kGames, sgf));
}

Reply ShowBoard(const Call& call) {
  return "\n" + call.engine.game().Replay()->Diagram();
}

Reply SetRules(GoEngine& engine, std::string_view text) {
  SPAR_ASSIGN_OR_RETURN(GoGame game, WithRuleSet(engine.game(), text));
  return Done(engine.SetGame(std::move(game)));
}

Reply KataSetRules(const Call& call) {
  return SetRules(call.engine, absl::StrJoin(call.arguments, " "));
}

Reply KgsRules(const Call& call) {
  const std::string_view name = call.arguments[0];
  return SetRules(call.engine, name == "chinese" ? "chinese-kgs" : name);
}

Reply KataGetRules(const Call& call) {
  return FormatRuleSet(call.engine.game());
}

// The commands that search.

Reply Generate(GoEngine& engine, go::Colour colour, GoPhase phase,
               const GoTask& task) {
  SPAR_ASSIGN_OR_RETURN(const std::optional<Move> move,
                        engine.Generate(colour, phase, task));
  return move ? go::FormatVertex(engine.game().rules, *move) : "resign";
}

template <GoPhase kPhase>
Reply GenMove(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const go::Colour colour,
                        ParseColour(call.arguments[0]));
  return Generate(call.engine, colour, kPhase, {});
}

Reply RegGenMove(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const go::Colour colour,
                        ParseColour(call.arguments[0]));
  SPAR_ASSIGN_OR_RETURN(const Move move, call.engine.Suggest(colour));
  return go::FormatVertex(call.engine.game().rules, move);
}

absl::Status SendAnalysis(const Call& call, const AnalysisRequest& request) {
  SPAR_ASSIGN_OR_RETURN(const std::string line,
                        FormatAnalysis(request, call.engine.last_search()));
  return call.server.SendLine(line);
}

// It ends only with the next line of input, even if the search ends sooner.
template <Dialect kDialect>
Reply Analyze(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(
      const AnalysisRequest request,
      ParseAnalysisRequest(kDialect, call.engine.game(), call.arguments));
  GtpServer& server = call.server;
  server.BeginReply();
  const auto go_on = [&] { return !server.InputComes(); };
  const auto report = [&] {
    return go_on() ? SendAnalysis(call, request) : absl::OkStatus();
  };
  SPAR_RETURN_IF_ERROR(call.engine.Analyse(
      request.colour, {request.filter, {go_on, report, request.interval}}));
  server.InputComes(absl::InfiniteDuration());
  return "";
}

template <Dialect kDialect>
Reply GenMoveAnalyze(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(
      const AnalysisRequest request,
      ParseAnalysisRequest(kDialect, call.engine.game(), call.arguments));
  call.server.BeginReply();
  const auto report = [&] { return SendAnalysis(call, request); };
  SPAR_ASSIGN_OR_RETURN(
      const std::string move,
      Generate(
          call.engine, request.colour, GoPhase::kPlay,
          {request.filter, {.report = report, .interval = request.interval}}));
  return "play " + move;
}

Reply Stop(const Call& call) {
  call.engine.StopPondering();
  return "";
}

// The commands that set the clocks.

absl::StatusOr<absl::Duration> ParseTime(std::string_view text) {
  SPAR_ASSIGN_OR_RETURN(const float seconds, ParseNumber(text));
  if (seconds < 0) return SyntaxError();
  return absl::Seconds(seconds);
}

// The main time, and perhaps a period and a count. No time at all is no limit.
absl::StatusOr<search::TimeControl> ParseControl(
    std::span<const std::string> words) {
  search::TimeControl control;
  SPAR_ASSIGN_OR_RETURN(control.main, ParseTime(words[0]));
  if (words.size() > 1) {
    SPAR_ASSIGN_OR_RETURN(control.period, ParseTime(words[1]));
    SPAR_ASSIGN_OR_RETURN(control.period_moves, ParseCount(words[2]));
  }
  if (control.period > absl::ZeroDuration()) return control;
  if (control.main == absl::ZeroDuration()) return search::TimeControl();
  return search::TimeControl{.main = control.main};
}

// A period for no stones is GTP's way to say that there is no limit.
absl::StatusOr<search::TimeControl> ParseCanadian(
    std::span<const std::string> words) {
  SPAR_ASSIGN_OR_RETURN(const search::TimeControl control, ParseControl(words));
  const bool endless =
      control.period > absl::ZeroDuration() && control.period_moves == 0;
  return endless ? search::TimeControl() : control;
}

absl::StatusOr<search::TimeControl> ParseKgsControl(
    std::string_view kind, std::span<const std::string> words) {
  if (kind == "none" && words.empty()) return search::TimeControl();
  if (kind == "absolute" && words.size() == 1) return ParseControl(words);
  if (kind == "canadian" && words.size() == 3) return ParseCanadian(words);
  if (kind != "byoyomi" || words.size() != 3) return SyntaxError();
  SPAR_ASSIGN_OR_RETURN(search::TimeControl control, ParseControl(words));
  control.periods = control.period_moves;
  control.period_moves = control.periods > 0 ? 1 : 0;
  return control;
}

Reply TimeSettings(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const search::TimeControl control,
                        ParseCanadian(call.arguments));
  call.engine.SetTimeControl(control);
  return "";
}

Reply KgsTimeSettings(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(
      const search::TimeControl control,
      ParseKgsControl(call.arguments[0], call.arguments.subspan(1)));
  call.engine.SetTimeControl(control);
  return "";
}

Reply TimeLeft(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const go::Colour colour,
                        ParseColour(call.arguments[0]));
  SPAR_ASSIGN_OR_RETURN(const float left, ParseNumber(call.arguments[1]));
  SPAR_ASSIGN_OR_RETURN(const int moves, ParseCount(call.arguments[2]));
  call.engine.clock(colour).Set(absl::Seconds(left), moves);
  return "";
}

// The commands that count a game.

std::string_view StatusOf(const go::Verdict& verdict, Move point) {
  if (std::ranges::count(verdict.dead, point) > 0) return "dead";
  return std::ranges::count(verdict.count.seki, point) > 0 ? "seki" : "alive";
}

std::vector<std::vector<Move>> ChainsOf(const go::Position& position) {
  const int size = position.rules().size;
  std::vector<bool> listed(position.rules().points());
  std::vector<std::vector<Move>> chains;
  for (int first = 0; first < std::ssize(listed); ++first) {
    if (listed[first] || !position.StoneAt(first)) continue;
    std::vector<Move>& chain = chains.emplace_back();
    const auto join = [&](int x, int y) {
      const int point = (y * size) + x;
      if (std::min(x, y) < 0 || std::max(x, y) >= size || listed[point] ||
          position.StoneAt(point) != position.StoneAt(first))
        return;
      listed[point] = true;
      chain.push_back(point);
    };
    join(first % size, first / size);
    for (size_t next = 0; next < chain.size();) {
      const auto point = static_cast<int>(chain[next++]);
      for (const int step : {-1, 1}) {
        join((point % size) + step, point / size);
        join(point % size, (point / size) + step);
      }
    }
  }
  return chains;
}

Reply FinalScore(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const go::Verdict verdict, call.engine.Judge());
  return go::FormatScore(verdict.count.score);
}

// One chain to a line.
Reply FinalStatusList(const Call& call) {
  const std::string& status = call.arguments[0];
  if (status != "alive" && status != "dead" && status != "seki")
    return SyntaxError();
  SPAR_ASSIGN_OR_RETURN(const go::Verdict verdict, call.engine.Judge());
  const GoGame& game = call.engine.game();
  std::string list;
  for (const std::vector<Move>& chain : ChainsOf(*game.Replay())) {
    if (StatusOf(verdict, chain.front()) == status)
      absl::StrAppend(&list, FormatVertices(game.rules, chain), "\n");
  }
  return list;
}

// The commands that speak of the engine itself.

Reply Name(const Call& call) { return call.server.options().name; }
Reply Version(const Call& call) { return call.server.options().version; }
Reply KnownCommand(const Call& call);
Reply ListCommands(const Call& call);

struct Command {
  static constexpr size_t kAny = -1;

  std::string_view name;
  size_t least_arguments;
  size_t most_arguments;
  Reply (*run)(const Call& call);
};

constexpr auto kCommands = std::to_array<Command>({
    {"protocol_version", 0, 0, [](const Call&) -> Reply { return "2"; }},
    {"name", 0, 0, Name},
    {"version", 0, 0, Version},
    {"known_command", 1, 1, KnownCommand},
    {"list_commands", 0, 0, ListCommands},
    {"quit", 0, 0, [](const Call&) -> Reply { return ""; }},
    {"boardsize", 1, 1, BoardSize},
    {"clear_board", 0, 0, ClearBoard},
    {"komi", 1, 1, Komi},
    {"play", 2, 2, Play},
    {"undo", 0, 0, Undo},
    {"fixed_handicap", 1, 1, FixedHandicap},
    {"place_free_handicap", 1, 1, PlaceFreeHandicap},
    {"set_free_handicap", 0, Command::kAny, SetFreeHandicap},
    {"loadsgf", 1, 2, LoadSgf},
    {"printsgf", 0, 1, PrintSgf},
    {"showboard", 0, 0, ShowBoard},
    {"kgs-rules", 1, 1, KgsRules},
    {"kata-set-rules", 1, Command::kAny, KataSetRules},
    {"kata-set-rule", 2, 2, KataSetRules},
    {"kata-get-rules", 0, 0, KataGetRules},
    {"genmove", 1, 1, GenMove<GoPhase::kPlay>},
    {"reg_genmove", 1, 1, RegGenMove},
    {"kgs-genmove_cleanup", 1, 1, GenMove<GoPhase::kCleanUp>},
    {"lz-analyze", 0, Command::kAny, Analyze<Dialect::kLeelaZero>},
    {"kata-analyze", 0, Command::kAny, Analyze<Dialect::kKataGo>},
    {"lz-genmove_analyze", 0, Command::kAny,
     GenMoveAnalyze<Dialect::kLeelaZero>},
    {"kata-genmove_analyze", 0, Command::kAny,
     GenMoveAnalyze<Dialect::kKataGo>},
    {"stop", 0, 0, Stop},
    {"kgs-game_over", 0, 0, Stop},
    {"time_settings", 3, 3, TimeSettings},
    {"kgs-time_settings", 1, 4, KgsTimeSettings},
    {"time_left", 3, 3, TimeLeft},
    {"final_score", 0, 0, FinalScore},
    {"final_status_list", 1, 1, FinalStatusList},
});

Reply KnownCommand(const Call& call) {
  return std::ranges::count(kCommands, call.arguments[0], &Command::name) > 0
             ? "true"
             : "false";
}

Reply ListCommands(const Call& /*call*/) {
  std::string list;
  for (const Command& command : kCommands)
    absl::StrAppend(&list, command.name, "\n");
  return list;
}

}  // namespace

absl::StatusOr<std::string> Answer(GoEngine& engine, GtpServer& server,
                                   const GtpRequest& request) {
  if (request.too_long) return Failure("command too long");
  const auto* command =
      std::ranges::find(kCommands, request.command, &Command::name);
  if (command == kCommands.end()) return Failure("unknown command");
  const size_t given = request.arguments.size();
  if (given < command->least_arguments || given > command->most_arguments)
    return SyntaxError();
  return command->run({engine, server, request.arguments});
}

}  // namespace spar::engine::gtp
