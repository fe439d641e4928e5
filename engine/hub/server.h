#ifndef SPAR_ENGINE_HUB_SERVER_H_
#define SPAR_ENGINE_HUB_SERVER_H_

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "engine/hub/level.h"
#include "engine/hub/notation.h"
#include "engine/hub/thinker.h"
#include "net/backends/backend.h"

namespace spar::engine {

struct HubOptions {
  std::string version = {};
  // The most for a move, whatever the level. They do not bind analysis, or an
  // infinite level.
  std::optional<int> visits = std::nullopt;
  absl::Duration time = absl::InfiniteDuration();
  uint64_t seed = 0;
  HubThinker::Clock now = absl::Now;
};

// A draughts engine that speaks version 2 of the Hub protocol. It looks for
// commands between batches, so one thread does both. Its functions fail only if
// the network does.
class HubServer {
 public:
  // `game` is draughts.
  HubServer(const std::shared_ptr<const Game>& game,
            const net::Network& network, HubOptions options,
            std::ostream& output);
  HubServer(const HubServer&) = delete;
  HubServer& operator=(const HubServer&) = delete;

  // Obeys the lines of a file descriptor until `quit`, the end of the input, or
  // a failure to write.
  absl::Status Serve(int input);

  // Obeys one line. A bad one is answered by `error`, and changes nothing.
  // As the protocol asks, what is unknown is ignored.
  absl::Status Obey(std::string_view line);

  // Whether Step has searching to do.
  bool busy() const { return thinker_.busy(); }
  absl::Status Step() { return thinker_.Step(); }

 private:
  absl::Status Dispatch(const HubMessage& message);
  void Introduce();
  absl::Status SetParameter(const HubMessage& message);
  absl::Status SetLevel(const HubMessage& message);
  absl::Status Go(const HubMessage& message);
  SearchBudget Budget(HubMode mode) const;

  void Send(const HubMessage& message);
  void Refuse(std::string_view cause);

  const draughts::Rules& rules_;
  HubOptions options_;
  std::ostream& output_;
  HubThinker thinker_;

  HubPosition position_;
  std::optional<HubLevel> level_;
  bool level_is_used_ = true;  // So the next replaces it, and does not add.
  bool quit_ = false;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_HUB_SERVER_H_
