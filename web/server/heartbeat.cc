#include "web/server/heartbeat.h"

#include <algorithm>
#include <utility>

#include "base/clock.h"

namespace spar::web {
namespace {

// From one request of a page to its next, which drawing can put off.
constexpr absl::Duration kLongestGap = absl::Seconds(4);

}  // namespace

Json Heartbeat::Answer(const std::string& page) {
  const absl::MutexLock lock(mutex_);
  const absl::Time now = SteadyNow();
  std::erase_if(due_, [&](const auto& other) { return other.second < now; });
  if (notice_.is_null()) {
    due_[page] = now + kLongestGap;
  } else {
    due_.erase(page);
  }
  return notice_;
}

void Heartbeat::Close(Json notice) {
  const absl::MutexLock lock(mutex_);
  notice_ = std::move(notice);
  absl::Time last = absl::InfinitePast();
  for (const auto& [page, due] : due_) last = std::max(last, due);
  const auto all_heard = [this] { return due_.empty(); };
  mutex_.AwaitWithTimeout(absl::Condition(&all_heard), last - SteadyNow());
}

}  // namespace spar::web
