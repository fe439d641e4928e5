#include "engine/hub/player.h"

#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/clock.h"
#include "base/status.h"
#include "engine/hub/level.h"
#include "engine/hub/notation.h"
#include "engine/players/outside_player.h"
#include "engine/process/child_process.h"
#include "games/draughts/draughts.h"
#include "games/draughts/position.h"

namespace spar::engine {

absl::StatusOr<std::unique_ptr<HubClient>> HubClient::Start(
    std::span<const std::string> words, std::string_view variant,
    absl::Duration timeout, std::stop_token stop) {
  SPAR_ASSIGN_OR_RETURN(auto process, ChildProcess::Start(words));
  std::unique_ptr<HubClient> client(
      new HubClient(std::move(process), timeout, std::move(stop)));
  SPAR_RETURN_IF_ERROR(client->Initialise(variant));
  return client;
}

HubClient::~HubClient() { process_->WriteLine("quit").IgnoreError(); }

absl::Status HubClient::Initialise(std::string_view variant) {
  std::vector<HubMessage> setup;
  const auto check_variant = [&](const HubMessage& message) {
    if (message.command == "param" && message.Find("name") == "variant" &&
        message.Find("value") != variant) {
      setup = {{"set-param",
                {{"name", "variant"}, {"value", std::string(variant)}}}};
    }
  };
  const std::vector<HubMessage> greeting = {{"hub"}};
  SPAR_RETURN_IF_ERROR(Ask(greeting, "wait", check_variant).status());
  setup.push_back({"init"});
  return Ask(setup, "ready").status();
}

absl::StatusOr<HubMessage> HubClient::Ask(
    std::span<const HubMessage> commands, std::string_view answer,
    absl::FunctionRef<void(const HubMessage&)> overhear) {
  return AskWithin(timeout_, commands, answer, overhear);
}

absl::StatusOr<HubMessage> HubClient::AskWithin(
    absl::Duration timeout, std::span<const HubMessage> commands,
    std::string_view answer,
    absl::FunctionRef<void(const HubMessage&)> overhear) {
  absl::StatusOr<HubMessage> reply =
      Exchange(timeout, commands, answer, overhear);
  if (reply.ok() && reply->command == answer) return reply;
  // Hub does not say which of them went wrong.
  const std::string names = absl::StrJoin(
      commands, ", ",
      [](std::string* text, const HubMessage& sent) { *text += sent.command; });
  if (!reply.ok()) return NoAnswer(*process_, names, timeout, reply.status());
  return Refusal(names, reply->Find("message").value_or(""));
}

absl::StatusOr<HubMessage> HubClient::Exchange(
    absl::Duration timeout, std::span<const HubMessage> commands,
    std::string_view answer,
    absl::FunctionRef<void(const HubMessage&)> overhear) {
  for (const HubMessage& command : commands)
    SPAR_RETURN_IF_ERROR(process_->WriteLine(FormatHubMessage(command)));
  const absl::Time deadline = SteadyNow() + timeout;
  while (true) {
    SPAR_ASSIGN_OR_RETURN(const std::string line,
                          process_->ReadLine(deadline, stop_));
    absl::StatusOr<HubMessage> message = ParseHubMessage(line);
    if (!message.ok()) continue;
    if (message->command == answer ||
        (message->command == "error" && message->Has("message")))
      return message;
    overhear(*message);
  }
}

namespace {

const draughts::Board& BoardOf(const State& state) {
  return static_cast<const draughts::Position&>(state).board();
}

class HubEngine : public OutsideEngine {
 public:
  HubEngine(std::unique_ptr<HubClient> client, const draughts::Rules& rules,
            const draughts::Board& start, HubMessage level)
      : client_(std::move(client)),
        rules_(rules),
        usual_start_(start),
        level_(std::move(level)) {}

  // An engine for another board is found out here, before it can lose a game.
  absl::Status Begin(const GameTerms& terms) override {
    start_ = terms.set_up != nullptr ? BoardOf(*terms.set_up) : usual_start_;
    clock_ = terms.clock;
    moves_.clear();
    const std::vector<HubMessage> commands = {
        {"new-game"}, PosCommand(), {"ping"}};
    return client_->Ask(commands, "pong").status();
  }

  void Observe(const State& /*state*/, Move move) override {
    moves_.push_back(move);
  }

  absl::StatusOr<Decision> Decide(
      const State& state, std::optional<absl::Duration> time_left) override {
    const std::vector<HubMessage> commands = {
        PosCommand(), LevelCommand(time_left), {"go", {{"think", ""}}}};
    SPAR_ASSIGN_OR_RETURN(const HubMessage done,
                          time_left
                              ? client_->AskWithin(*time_left, commands, "done")
                              : client_->Ask(commands, "done"));
    return MoveOfReply(done.Find("move").value_or(""),
                       [&](std::string_view text) {
                         return ParseHubMove(rules_, BoardOf(state), text);
                       });
  }

 private:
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

  std::unique_ptr<HubClient> client_;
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
      return absl::InvalidArgumentError(absl::StrCat(
          "a match takes depth=N, nodes=N and move-time=SECONDS, not ", name));
    }
  }
  SPAR_ASSIGN_OR_RETURN(const HubLevel level, ParseHubLevel(command));
  return MatchLevel{command, level.move_time.value_or(absl::ZeroDuration())};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Player>> NewHubPlayer(std::string name,
                                                     const Game& game,
                                                     std::string_view command,
                                                     std::string_view level,
                                                     absl::Duration timeout) {
  const draughts::Rules* rules = draughts::RulesOf(game);
  if (rules == nullptr) {
    return absl::InvalidArgumentError(
        absl::StrCat("a Hub engine plays draughts, not ", game.name()));
  }
  const absl::StatusOr<MatchLevel> parsed = ParseMatchLevel(level);
  if (!parsed.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("level '", level, "': ", parsed.status().message()));
  }
  SPAR_ASSIGN_OR_RETURN(const auto words, SplitCommand(command));
  const draughts::Board start = BoardOf(*game.Start());
  return NewOutsidePlayer(
      std::move(name),
      [=](const std::stop_token& stop)
          -> absl::StatusOr<std::unique_ptr<OutsideEngine>> {
        SPAR_ASSIGN_OR_RETURN(
            auto client, HubClient::Start(words, HubVariant(*rules),
                                          timeout + parsed->move_time, stop));
        return std::make_unique<HubEngine>(std::move(client), *rules, start,
                                           parsed->command);
      });
}

}  // namespace spar::engine
