#ifndef SPAR_WEB_SERVER_SEARCH_QUEUE_H_
#define SPAR_WEB_SERVER_SEARCH_QUEUE_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "net/backends/backend.h"
#include "web/server/json.h"

namespace spar::web {

// Lets one request at a time use a network, so that the page never takes more
// than a core, and keeps the last few networks ready. Thread-safe.
class SearchQueue {
 public:
  using Ready = std::shared_ptr<const net::Network>;
  using Loader = std::function<absl::StatusOr<Ready>(int64_t number)>;
  using Work = absl::FunctionRef<absl::StatusOr<Json>(const Ready&)>;

  static constexpr int kMostCallers = 6;

  explicit SearchQueue(Loader load) : load_(std::move(load)) {}

  // Waits its turn, unless kMostCallers are searching or waiting already.
  absl::StatusOr<Json> With(int64_t number, Work work);

 private:
  const Loader load_;
  std::atomic<int> callers_ = 0;
  absl::Mutex mutex_;
  // The last one used comes first.
  std::list<std::pair<int64_t, Ready>> ready_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_SEARCH_QUEUE_H_
