#ifndef SPAR_WEB_SERVER_HEARTBEAT_H_
#define SPAR_WEB_SERVER_HEARTBEAT_H_

#include <map>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "web/server/json.h"

namespace spar::web {

// Each open page asks every second whether the server is closing, and so can
// tell a clean end from a crash. Thread-safe.
class Heartbeat {
 public:
  // What Close was given, or null until then.
  Json Answer(const std::string& page);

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
