#ifndef SPAR_ENGINE_PLAYERS_OUTSIDE_PLAYER_H_
#define SPAR_ENGINE_PLAYERS_OUTSIDE_PLAYER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/players/player.h"
#include "engine/process/child_process.h"

namespace spar::engine {

// A running program that plays one side, through some protocol.
class OutsideEngine {
 public:
  virtual ~OutsideEngine() = default;

  virtual absl::Status Begin(const GameTerms& terms) = 0;
  // Hears of every move, its own included. It only takes note, so that whatever
  // goes wrong does so on the engine's own turn.
  virtual void Observe(const State& state, Move move) = 0;
  // `time_left` is on its clock, if the game has one, and then takes the place
  // of its timeout. An error says what the program did wrong.
  virtual absl::StatusOr<Decision> Decide(
      const State& state, std::optional<absl::Duration> time_left) = 0;

  // As in Bot. An error counts against the program only if the game goes on.
  virtual absl::StatusOr<std::optional<std::vector<Move>>> DeadStones(
      const State& /*state*/) {
    return std::nullopt;
  }
  virtual void Dispute() {}
};

// Thread-safe. After a stop request the engine's calls give up with kCancelled.
using EngineStarter =
    std::function<absl::StatusOr<std::unique_ptr<OutsideEngine>>(
        const std::stop_token& stop)>;

// How many can be running at once.
enum class Engines : uint8_t { kAny, kOnlyOne };

// Each bot starts one engine, and keeps it from game to game. An engine that
// fails to decide forfeits the game, and is started afresh for the next. One
// that cannot begin a game is an error.
std::unique_ptr<Player> NewOutsidePlayer(const std::string& name,
                                         EngineStarter start,
                                         Engines engines = Engines::kAny);

// What engines do wrong, in the same words for every protocol.

// `failure` came from `process`, which had `timeout` to answer `command`.
absl::Status NoAnswer(ChildProcess& process, std::string_view command,
                      absl::Duration timeout, const absl::Status& failure);
absl::Status Refusal(std::string_view command, std::string_view reason);
inline bool IsRefusal(const absl::Status& status) {
  return absl::IsFailedPrecondition(status);
}

// The move that `parse` finds in an engine's reply.
absl::StatusOr<Decision> MoveOfReply(
    std::string_view reply,
    const std::function<absl::StatusOr<Move>(std::string_view)>& parse);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_OUTSIDE_PLAYER_H_
