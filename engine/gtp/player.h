#ifndef SPAR_ENGINE_GTP_PLAYER_H_
#define SPAR_ENGINE_GTP_PLAYER_H_

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/players/player.h"
#include "engine/process/child_process.h"
#include "games/game.h"

namespace spar::engine {

// Drives an outside engine by the Go Text Protocol.
class GtpClient {
 public:
  // The engine gets `timeout` for each reply, unless Ask is given another.
  static absl::StatusOr<std::unique_ptr<GtpClient>> Start(
      std::span<const std::string> words, absl::Duration timeout,
      std::stop_token stop = {});

  GtpClient(const GtpClient&) = delete;
  GtpClient& operator=(const GtpClient&) = delete;
  ~GtpClient();

  // The reply, without its "=" and the white space around it. Lines that come
  // before it are skipped as noise. An error names the command, and quotes the
  // engine's standard error if it has gone silent.
  absl::StatusOr<std::string> Ask(
      std::string_view command,
      std::optional<absl::Duration> timeout = std::nullopt);

  // For a command that engines need not know: whether this one accepts it.
  absl::StatusOr<bool> Offer(std::string_view command);

 private:
  GtpClient(std::unique_ptr<ChildProcess> process, absl::Duration timeout,
            std::stop_token stop)
      : process_(std::move(process)),
        timeout_(timeout),
        stop_(std::move(stop)) {}

  absl::StatusOr<std::string> Exchange(std::string_view command,
                                       absl::Duration timeout);

  std::unique_ptr<ChildProcess> process_;
  absl::Duration timeout_;
  std::stop_token stop_;
  bool has_replied_ = false;
};

// Plays Go through an outside engine. Each bot runs `command` once, and keeps
// the process from game to game.
//
// An engine that exits, takes longer than `timeout` over a reply (or than its
// clock allows over a move), refuses a move that all usual rules allow or plays
// one that none do forfeits the game, and is started afresh for the next. One
// that cannot begin a game is an error.
absl::StatusOr<std::unique_ptr<Player>> NewGtpPlayer(const std::string& name,
                                                     const Game& game,
                                                     std::string_view command,
                                                     absl::Duration timeout);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_PLAYER_H_
