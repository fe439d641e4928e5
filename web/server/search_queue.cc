#include "web/server/search_queue.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "base/status.h"

namespace spar::web {

absl::StatusOr<Json> SearchQueue::With(int64_t number, Work work) {
  constexpr size_t kNetworksKept = 3;
  const absl::Cleanup leave = [this] { --callers_; };
  if (++callers_ > kMostCallers)
    return absl::UnavailableError("Spar is busy with other searches");

  const absl::MutexLock lock(mutex_);
  const auto kept =
      std::ranges::find(ready_, number, &std::pair<int64_t, Ready>::first);
  if (kept != ready_.end()) {
    ready_.splice(ready_.begin(), ready_, kept);
  } else {
    SPAR_ASSIGN_OR_RETURN(Ready network, load_(number));
    ready_.emplace_front(number, std::move(network));
    if (ready_.size() > kNetworksKept) ready_.pop_back();
  }
  return work(ready_.front().second);
}

}  // namespace spar::web
