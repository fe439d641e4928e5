#include "engine/gnubg/server.h"

#include <poll.h>

#include <functional>
#include <iterator>
#include <list>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/local_peer.h"
#include "base/status.h"
#include "engine/gnubg/fibs_board.h"
#include "games/backgammon/backgammon.h"
#include "games/backgammon/notation.h"

namespace spar::engine {
namespace {

constexpr size_t kMaxCallers = 64;  // More must wait for one to hang up.

struct Caller {
  explicit Caller(Socket accepted) : socket(std::move(accepted)) {}

  LineSocket socket;
  GnubgServer::Session session;
};

// Waits a moment for a line or a call, and returns whether there is a call.
bool AwaitCall(const Socket& listener, const std::list<Caller>& callers) {
  const int door = callers.size() < kMaxCallers ? listener.descriptor() : -1;
  std::vector<pollfd> sockets = {{door, POLLIN, 0}};
  for (const Caller& caller : callers)
    sockets.push_back({caller.socket.descriptor(), POLLIN, 0});
  poll(sockets.data(), sockets.size(), kPollMilliseconds);
  return sockets.front().revents != 0;
}

// Replies to the lines that have come. False once the caller has gone.
bool Attend(LineSocket& caller,
            absl::FunctionRef<std::string(std::string_view)> reply_to) {
  while (caller.Ready()) {
    absl::StatusOr<std::string> line = caller.ReadLine();
    if (!line.ok()) return false;
    std::erase(*line, '\0');  // GNU Backgammon sends one after each line.
    const std::string_view text = absl::StripAsciiWhitespace(*line);
    if (!text.empty() && !caller.WriteLine(reply_to(text)).ok()) return false;
  }
  return true;
}

}  // namespace

GnubgServer::GnubgServer(const net::Network& network,
                         search::SearchLimits limits, bool jacoby)
    : limits_(std::move(limits)),
      jacoby_(jacoby),
      searcher_(backgammon::MakeBackgammon({}), network) {
  limits_.value_matters = false;
}

absl::StatusOr<std::string> GnubgServer::Answer(std::string_view line,
                                                Session& session) {
  SPAR_ASSIGN_OR_RETURN(backgammon::Situation fibs, ParseFibsBoard(line));
  session.has_cube |= fibs.dice == backgammon::Dice() || fibs.cube > 1;
  fibs.cubeless = !session.has_cube;
  fibs.jacoby = jacoby_;
  const backgammon::Position position = PositionIn(fibs);
  if (position.turn() == Turn::kChance) return "roll";
  SPAR_ASSIGN_OR_RETURN(const std::vector<search::RootMove> moves,
                        searcher_.Search(position, limits_));
  const Move move = moves.front().move;
  return position.cube_decision() ? position.FormatMove(move)
                                  : backgammon::FormatSteps(fibs.board, move);
}

absl::Status GnubgServer::Serve(const Socket& listener,
                                absl::FunctionRef<void(std::string_view)> warn,
                                const std::stop_token& stop) {
  const auto reply_to = [&](Session* session, std::string_view line) {
    absl::StatusOr<std::string> answer = Answer(line, *session);
    if (answer.ok()) return *std::move(answer);
    warn(answer.status().message());
    return absl::StrCat("Error: ", answer.status().message());
  };
  std::list<Caller> callers;
  while (!stop.stop_requested()) {
    if (AwaitCall(listener, callers)) {
      SPAR_ASSIGN_OR_RETURN(Socket caller, listener.Accept());
      const absl::Status admitted = listener.address().starts_with("127.")
                                        ? CheckPeerIsOwner(caller.descriptor())
                                        : absl::OkStatus();
      if (admitted.ok()) {
        callers.emplace_back(std::move(caller));
      } else {
        warn(absl::StrCat("refused a caller: ", admitted.message()));
      }
    }
    for (auto caller = callers.begin(); caller != callers.end();) {
      caller =
          Attend(caller->socket, std::bind_front(reply_to, &caller->session))
              ? std::next(caller)
              : callers.erase(caller);
    }
  }
  return absl::OkStatus();
}

}  // namespace spar::engine
