#ifndef SPAR_WEB_SERVER_HEARTBEAT_H_
#define SPAR_WEB_SERVER_HEARTBEAT_H_

#include <map>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "web/server/json.h"

namespace spar::web {

// Each open page asks over and over whether the server is closing, and so can
// tell a clean end from a crash. The server does the waiting, since a browser
// slows the timers of a page that is out of sight. Thread-safe.
class Heartbeat {
 public:
  // Null after a second, or what Close was given as soon as it has been.
  Json Await(const std::string& page);

  // Returns once every page has heard, or is overdue.
  void Close(Json notice);

 private:
  absl::Mutex mutex_;
  Json notice_ ABSL_GUARDED_BY(mutex_);
  // The pages that are yet to hear, and the time by which each should ask.
  std::map<std::string, absl::Time> due_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_HEARTBEAT_H_
