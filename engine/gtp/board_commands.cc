// The commands that set up a game and change it.

#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "base/files.h"
#include "base/output_file.h"
#include "base/status_macros.h"
#include "engine/gtp/command.h"
#include "engine/gtp/go_game_record.h"
#include "engine/gtp/go_rule_sets.h"
#include "games/go/handicap.h"
#include "games/go/scoring/count.h"

namespace spar::gtp {
namespace {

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
  std::optional<float> score;
  if (call.engine.game().Replay()->stopped()) {
    SPAR_ASSIGN_OR_RETURN(const go::Verdict verdict, call.engine.Judge());
    score = verdict.count.score;
  }
  std::string sgf = FormatGoGame(call.engine.game(), score);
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

}  // namespace

std::span<const Command> BoardCommands() {
  static constexpr auto kCommands = std::to_array<Command>({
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
  });
  return kCommands;
}

}  // namespace spar::gtp
