#include "engine/hub/player.h"

#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/clock.h"
#include "base/status.h"
#include "engine/hub/level.h"
#include "engine/hub/message.h"
#include "engine/hub/notation.h"
#include "engine/players/outside_player.h"
#include "engine/process/child_process.h"
#include "games/draughts/draughts.h"
#include "games/draughts/position.h"

namespace spar::engine {
namespace {

const draughts::Board& BoardOf(const State& state) {
  return static_cast<const draughts::Position&>(state).board();
}

class HubEngine : public OutsideEngine {
 public:
  // The engine gets `timeout` for each reply.
  HubEngine(std::unique_ptr<ChildProcess> process, absl::Duration timeout,
            std::stop_token stop, const draughts::Rules& rules,
            const draughts::Board& start, HubMessage level)
      : process_(std::move(process)),
        timeout_(timeout),
        stop_(std::move(stop)),
        rules_(rules),
        usual_start_(start),
        level_(std::move(level)) {}
  ~HubEngine() override { process_->WriteLine("quit").IgnoreError(); }

  // Returns once it is ready, and set to our variant if it has that parameter.
  absl::Status Initialise() {
    const std::string variant(HubVariant(rules_));
    std::vector<HubMessage> setup;
    const auto check_variant = [&](const HubMessage& message) {
      if (message.command == "param" && message.Find("name") == "variant" &&
          message.Find("value") != variant)
        setup = {{"set-param", {{"name", "variant"}, {"value", variant}}}};
    };
    SPAR_RETURN_IF_ERROR(
        Ask({{"hub"}}, "wait", timeout_, check_variant).status());
    setup.push_back({"init"});
    return Ask(setup, "ready", timeout_).status();
  }

  // An engine for another board is found out here, before it can lose a game.
  absl::Status Begin(const GameTerms& terms) override {
    start_ = terms.set_up != nullptr ? BoardOf(*terms.set_up) : usual_start_;
    clock_ = terms.clock;
    moves_.clear();
    return Ask({{"new-game"}, PosCommand(), {"ping"}}, "pong", timeout_)
        .status();
  }

  void Observe(const State& /*state*/, Move move) override {
    moves_.push_back(move);
  }

  absl::StatusOr<Decision> Decide(
      const State& state, std::optional<absl::Duration> time_left) override {
    const std::vector<HubMessage> commands = {
        PosCommand(), LevelCommand(time_left), {"go", {{"think", ""}}}};
    SPAR_ASSIGN_OR_RETURN(const HubMessage done,
                          Ask(commands, "done", time_left.value_or(timeout_)));
    return MoveOfReply(done.Find("move").value_or(""),
                       [&](std::string_view text) {
                         return ParseHubMove(rules_, BoardOf(state), text);
                       });
  }

 private:
  using Listener = absl::FunctionRef<void(const HubMessage&)>;

  // Sends the commands, of which only the last has an answer, and waits for
  // the message named `answer`. Those before it go to `overhear`, and lines
  // that are not Hub are skipped. An `error` from the engine is an error.
  absl::StatusOr<HubMessage> Ask(
      const std::vector<HubMessage>& commands, std::string_view answer,
      absl::Duration timeout, Listener overhear = [](const HubMessage&) {}) {
    // Hub does not say which of them went wrong.
    const std::string names = absl::StrJoin(
        commands, ", ", [](std::string* text, const HubMessage& sent) {
          *text += sent.command;
        });
    for (const HubMessage& command : commands) {
      const absl::Status sent = process_->WriteLine(FormatHubMessage(command));
      if (!sent.ok()) return NoAnswer(*process_, names, timeout, sent);
    }
    const absl::Time deadline = SteadyNow() + timeout;
    while (true) {
      const absl::StatusOr<std::string> line =
          process_->ReadLine(deadline, stop_);
      if (!line.ok()) return NoAnswer(*process_, names, timeout, line.status());
      absl::StatusOr<HubMessage> message = ParseHubMessage(*line);
      if (!message.ok()) continue;
      if (message->command == answer) return message;
      if (message->command == "error" && message->Has("message"))
        return Refusal(names, *message->Find("message"));
      overhear(*message);
    }
  }

  HubMessage PosCommand() const {
    HubMessage pos = {"pos", {{"pos", FormatHubBoard(rules_, start_)}}};
    if (!moves_.empty())
      pos.arguments.emplace_back("moves", FormatHubMoves(rules_, moves_));
    return pos;
  }

  // Hub's time leaves out the increment for this move.
  HubMessage LevelCommand(std::optional<absl::Duration> time_left) const {
    HubMessage level = level_;
    if (!time_left) return level;
    for (const auto& [name, time] :
         {std::pair{"time", *time_left - clock_->increment},
          std::pair{"inc", clock_->increment}}) {
      level.arguments.emplace_back(
          name, absl::StrFormat("%.3f", absl::ToDoubleSeconds(time)));
    }
    return level;
  }

  std::unique_ptr<ChildProcess> process_;
  absl::Duration timeout_;
  std::stop_token stop_;
  const draughts::Rules& rules_;
  draughts::Board usual_start_;
  HubMessage level_;
  draughts::Board start_ = {};
  std::optional<MatchClock> clock_;
  std::vector<Move> moves_;
};

struct MatchLevel {
  HubMessage command;
  absl::Duration move_time;  // Zero if it sets none.
};

absl::StatusOr<MatchLevel> ParseMatchLevel(std::string_view text) {
  if (text.empty()) return MatchLevel{{"level"}, absl::ZeroDuration()};
  SPAR_ASSIGN_OR_RETURN(const HubMessage command,
                        ParseHubMessage(absl::StrCat("level ", text)));
  for (const auto& [name, value] : command.arguments) {
    if (name != "depth" && name != "nodes" && name != "move-time") {
      return BadInput(
          "a match takes depth=N, nodes=N and move-time=SECONDS, not ", name);
    }
  }
  SPAR_ASSIGN_OR_RETURN(const HubLevel level, ParseHubLevel(command));
  return MatchLevel{command, level.move_time.value_or(absl::ZeroDuration())};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Player>> NewHubPlayer(const std::string& name,
                                                     const Game& game,
                                                     std::string_view command,
                                                     std::string_view level,
                                                     absl::Duration timeout) {
  const draughts::Rules* rules = draughts::RulesOf(game);
  if (rules == nullptr)
    return BadInput("a Hub engine plays draughts, not ", game.name());
  const absl::StatusOr<MatchLevel> parsed = ParseMatchLevel(level);
  if (!parsed.ok())
    return BadInput("level '", level, "': ", parsed.status().message());
  SPAR_ASSIGN_OR_RETURN(const auto words, SplitCommand(command));
  const draughts::Board start = BoardOf(*game.Start());
  return NewOutsidePlayer(
      name,
      [=](const std::stop_token& stop)
          -> absl::StatusOr<std::unique_ptr<OutsideEngine>> {
        SPAR_ASSIGN_OR_RETURN(auto process, ChildProcess::Start(words));
        auto engine = std::make_unique<HubEngine>(
            std::move(process), timeout + parsed->move_time, stop, *rules,
            start, parsed->command);
        SPAR_RETURN_IF_ERROR(engine->Initialise());
        return engine;
      });
}

}  // namespace spar::engine
