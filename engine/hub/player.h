#ifndef SPAR_ENGINE_HUB_PLAYER_H_
#define SPAR_ENGINE_HUB_PLAYER_H_

#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/hub/message.h"
#include "engine/players/player.h"
#include "engine/process/child_process.h"
#include "games/game.h"

namespace spar::engine {

// Drives an outside engine by the Hub protocol.
class HubClient {
 public:
  // Returns once the engine is ready, and set to `variant` if it has such a
  // parameter. It gets `timeout` for each reply.
  static absl::StatusOr<std::unique_ptr<HubClient>> Start(
      std::span<const std::string> words, std::string_view variant,
      absl::Duration timeout, std::stop_token stop = {});

  HubClient(const HubClient&) = delete;
  HubClient& operator=(const HubClient&) = delete;
  ~HubClient();

  // Sends the commands, of which only the last has an answer, and waits for
  // the message named `answer`. Those before it go to `overhear`, and lines
  // that are not Hub are skipped. An `error` from the engine is an error.
  absl::StatusOr<HubMessage> Ask(
      std::span<const HubMessage> commands, std::string_view answer,
      absl::FunctionRef<void(const HubMessage&)> overhear =
          [](const HubMessage&) {});

  // The same, with its own timeout.
  absl::StatusOr<HubMessage> AskWithin(
      absl::Duration timeout, std::span<const HubMessage> commands,
      std::string_view answer,
      absl::FunctionRef<void(const HubMessage&)> overhear =
          [](const HubMessage&) {});

 private:
  HubClient(std::unique_ptr<ChildProcess> process, absl::Duration timeout,
            std::stop_token stop)
      : process_(std::move(process)),
        timeout_(timeout),
        stop_(std::move(stop)) {}

  absl::Status Initialise(std::string_view variant);
  absl::StatusOr<HubMessage> Exchange(
      absl::Duration timeout, std::span<const HubMessage> commands,
      std::string_view answer,
      absl::FunctionRef<void(const HubMessage&)> overhear);

  std::unique_ptr<ChildProcess> process_;
  absl::Duration timeout_;
  std::stop_token stop_;
};

inline constexpr const char* kDefaultHubLevel = "move-time=0.1";

// Plays draughts through an outside engine, as NewOutsidePlayer describes. For
// each move the engine gets the whole game so far, and `level`: any of depth=N,
// nodes=N and move-time=SECONDS. In a game with a clock it also gets that, and
// only there may the level be empty.
//
// It forfeits if it exits, takes `timeout` longer than its move time over a
// reply, reports an error or plays an illegal move.
absl::StatusOr<std::unique_ptr<Player>> NewHubPlayer(std::string name,
                                                     const Game& game,
                                                     std::string_view command,
                                                     std::string_view level,
                                                     absl::Duration timeout);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_HUB_PLAYER_H_
