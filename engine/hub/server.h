#ifndef SPAR_ENGINE_HUB_SERVER_H_
#define SPAR_ENGINE_HUB_SERVER_H_

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "engine/hub/level.h"
#include "engine/hub/notation.h"
#include "net/backends/backend.h"
#include "search/searcher.h"

namespace spar::engine {

struct HubOptions {
  std::string version = {};
  // The most for a move, whatever the level. They do not bind analysis, or an
  // infinite level.
  std::optional<int> visits = std::nullopt;
  absl::Duration time = absl::InfiniteDuration();
  search::SearchOptions search = {};
};

// A draughts engine that speaks version 2 of the Hub protocol. It looks for
// commands between batches. Its functions fail only if the network does.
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

  // Whether Think has searching to do. Pondering and endless analysis may run
  // out of work before they are told to end, and keep their `done` until then.
  bool busy() const { return task_ && !task_->resting; }
  // If it is busy, searches for as long as `go_on` allows, which is asked
  // before each batch.
  absl::Status Think(absl::FunctionRef<bool()> go_on);

 private:
  enum class Mode : uint8_t { kThink, kPonder, kAnalyze };

  // A `go`, which gets exactly one `done`.
  struct Task {
    Mode mode;
    search::SearchLimits limits;
    absl::Time start;
    absl::Time last_info;
    std::vector<Move> forced = {};  // From the GUI's position to the root.
    int visits_kept = 0;            // From earlier searches.
    int visits_at_last_info = 0;
    bool resting = false;
  };

  absl::Status Dispatch(const HubMessage& message);
  void Introduce();
  absl::Status SetParameter(const HubMessage& message);
  absl::Status SetLevel(const HubMessage& message);
  search::SearchLimits LimitsFor(Mode mode) const;

  absl::Status Go(const HubMessage& message);
  void MoveRootToPosition();
  void SkipForcedMoves();
  void PonderHit();
  absl::Status Stop();
  bool InfoIsDue() const;
  void SendInfo();
  std::vector<Move> LineOf(const search::RootMove& move) const;
  int visits() const { return searcher_.visits(); }

  void Send(const HubMessage& message);
  void Refuse(std::string_view cause);

  const draughts::Rules& rules_;
  HubOptions options_;
  std::ostream& output_;
  search::Searcher searcher_;
  HubPosition root_;  // Of its tree.
  std::optional<Task> task_;

  HubPosition position_;
  std::optional<HubLevel> level_;
  bool level_is_used_ = true;  // So the next replaces it, and does not add.
  bool quit_ = false;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_HUB_SERVER_H_
