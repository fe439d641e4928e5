#include "engine/gnubg/player.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "base/clock.h"
#include "base/status.h"
#include "engine/gnubg/fibs_board.h"
#include "engine/players/outside_player.h"
#include "engine/process/child_process.h"
#include "engine/process/tcp.h"
#include "games/backgammon/position.h"

namespace spar::engine {
namespace {

constexpr absl::Duration kReconnectInterval = absl::Milliseconds(20);
constexpr absl::Duration kDrainInterval = absl::Milliseconds(20);

// Each question holds the whole position, so it need not follow the game.
class Gnubg : public OutsideEngine {
 public:
  Gnubg(std::unique_ptr<ChildProcess> process, Socket socket,
        absl::Duration timeout, std::stop_token stop)
      : process_(std::move(process)),
        socket_(std::move(socket)),
        timeout_(timeout),
        stop_(std::move(stop)) {}

  // Between games it is silent, unless it has died.
  absl::Status Begin(const GameTerms& /*terms*/) override {
    if (!socket_.Ready()) return absl::OkStatus();
    return absl::UnavailableError("it hung up, or spoke out of turn");
  }

  void Observe(const State& /*state*/, Move /*move*/) override {}

  absl::StatusOr<Decision> Decide(
      const State& state, std::optional<absl::Duration> time_left) override {
    const absl::Duration timeout = time_left.value_or(timeout_);
    const absl::StatusOr<std::string> reply =
        Ask(SituationOf(static_cast<const backgammon::Position&>(state)),
            SteadyNow() + timeout);
    if (!reply.ok()) {
      return NoAnswer(*process_, state.FormatPosition().value_or(""), timeout,
                      reply.status());
    }
    // There are no beavers, so one is a take.
    return MoveOfReply(
        absl::StripAsciiWhitespace(*reply), [&](std::string_view text) {
          return state.ParseMove(text == "beaver" ? "take" : text);
        });
  }

 private:
  absl::StatusOr<std::string> Ask(const backgammon::Situation& question,
                                  absl::Time deadline) {
    SPAR_RETURN_IF_ERROR(socket_.WriteLine(FormatFibsBoard(question)));
    while (true) {
      process_->DiscardOutput();
      absl::StatusOr<std::string> reply = socket_.ReadLine(
          std::min(deadline, SteadyNow() + kDrainInterval), stop_);
      if (!absl::IsDeadlineExceeded(reply.status()) || SteadyNow() > deadline)
        return reply;
    }
  }

  std::unique_ptr<ChildProcess> process_;
  LineSocket socket_;
  absl::Duration timeout_;
  std::stop_token stop_;
};

// With no window, no sound, and none of the user's settings.
absl::StatusOr<std::unique_ptr<ChildProcess>> RunGnubg() {
  for (const char* program : {"gnubg", "/usr/games/gnubg"}) {
    auto process = ChildProcess::Start(
        std::vector<std::string>{program, "-t", "-q", "-r"});
    if (!absl::IsNotFound(process.status())) return process;
  }
  return absl::NotFoundError(
      "gnubg is in neither PATH nor /usr/games; install GNU Backgammon");
}

// The last command is reached only if it cannot listen.
std::string SetUpCommands(const backgammon::Rules& rules, int ply,
                          std::string_view address) {
  return absl::StrFormat(
      "set threads 1\n"
      "set jacoby %s\n"
      "set evaluation chequerplay evaluation cubeful %s\n"
      "set evaluation chequerplay evaluation plies %d\n"
      "set evaluation cubedecision evaluation plies %d\n"
      "external %s\nquit",
      rules.jacoby ? "on" : "off", rules.cube ? "on" : "off", ply, ply,
      address);
}

absl::StatusOr<Socket> CallWhenReady(ChildProcess& process,
                                     std::string_view address,
                                     absl::Time deadline,
                                     const std::stop_token& stop) {
  while (true) {
    absl::StatusOr<Socket> socket = Socket::Connect(address);
    if (socket.ok()) return socket;
    // Its words depend on the locale, but reading them shows if it has exited.
    absl::Status heard =
        process.ReadLine(SteadyNow() + kReconnectInterval, stop).status();
    if (!heard.ok() && !absl::IsDeadlineExceeded(heard)) return heard;
    if (SteadyNow() > deadline)
      return absl::DeadlineExceededError("it did not listen in time");
  }
}

absl::StatusOr<std::unique_ptr<OutsideEngine>> StartGnubg(
    const backgammon::Rules& rules, int ply, absl::Duration timeout,
    const std::stop_token& stop) {
  // Held until gnubg has it, so that no other bot is given the same port.
  SPAR_ASSIGN_OR_RETURN(const Socket port, Socket::Bind("127.0.0.1:0"));
  SPAR_ASSIGN_OR_RETURN(std::unique_ptr<ChildProcess> process, RunGnubg());
  const absl::Status told =
      process->WriteLine(SetUpCommands(rules, ply, port.address()));
  if (!told.ok()) return NoAnswer(*process, "external", timeout, told);
  absl::StatusOr<Socket> socket =
      CallWhenReady(*process, port.address(), SteadyNow() + timeout, stop);
  if (!socket.ok())
    return NoAnswer(*process, "external", timeout, socket.status());
  return std::make_unique<Gnubg>(std::move(process), *std::move(socket),
                                 timeout, stop);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Player>> NewGnubgPlayer(const std::string& name,
                                                       const Game& game,
                                                       int ply,
                                                       absl::Duration timeout) {
  if (game.family() != "backgammon")
    return BadInput("GNU Backgammon plays backgammon, not ", game.name());
  SPAR_ASSIGN_OR_RETURN(const backgammon::Rules rules,
                        backgammon::ParseRules(game.name()));
  if (rules.book) {
    return absl::InvalidArgumentError(
        "GNU Backgammon does not know the book's rules; leave out rules=book");
  }
  return NewOutsidePlayer(name, [=](const std::stop_token& stop) {
    return StartGnubg(rules, ply, timeout, stop);
  });
}

}  // namespace spar::engine
