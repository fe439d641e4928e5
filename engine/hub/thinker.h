#ifndef SPAR_ENGINE_HUB_THINKER_H_
#define SPAR_ENGINE_HUB_THINKER_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "engine/hub/level.h"
#include "engine/hub/message.h"
#include "engine/hub/notation.h"
#include "engine/hub/search.h"

namespace spar::engine {

// The arguments of `go`.
enum class HubMode : uint8_t { kThink, kPonder, kAnalyze };

// Sees a `go` through: it keeps the search to its budget, sends `info` lines on
// the way, and sends exactly one `done`.
class HubThinker {
 public:
  using Sender = std::function<void(const HubMessage&)>;
  using Clock = std::function<absl::Time()>;

  HubThinker(HubSearch search, Sender send, Clock now)
      : search_(std::move(search)),
        send_(std::move(send)),
        now_(std::move(now)) {}

  // Neither may come between a Start and its `done`.
  void Forget() { search_.Clear(); }
  void Start(const HubPosition& position, HubMode mode,
             const SearchBudget& budget);

  // Whether Step has work to do. Pondering and endless analysis may run out of
  // work before they are told to end, and keep their `done` until then.
  bool busy() const { return task_ && !task_->resting; }
  // Searches for one batch, or ends the search. It must be busy.
  absl::Status Step();

  // Starts the clock, if it is pondering.
  void PonderHit();
  // Ends the search, if there is one.
  absl::Status Stop();

 private:
  struct Task {
    const draughts::Rules* rules;
    HubMode mode;
    SearchBudget budget;
    absl::Time start;
    absl::Time clock_start;  // Later than `start` after pondering.
    absl::Time last_info;
    int visits_kept;  // From earlier searches.
    int visits_at_last_info = 0;
    bool resting = false;
  };

  bool OutOfTime() const;
  bool AwaitsGui() const;
  bool InfoIsDue() const;
  void SendInfo();

  HubSearch search_;
  Sender send_;
  Clock now_;
  std::optional<Task> task_;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_HUB_THINKER_H_
