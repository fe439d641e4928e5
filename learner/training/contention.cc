#include "learner/training/contention.h"

#include <sstream>

namespace spar::learner {

int Contention::Measure() {
  constexpr int64_t kMaxBytes = 256;
  constexpr int64_t kLeastNanoseconds = 250'000'000;
  int64_t running = 0;
  int64_t waiting = 0;
  std::istringstream(ReadFile(schedstat_, kMaxBytes).value_or("")) >> running >>
      waiting;
  const int64_t ran = running - running_;
  const int64_t wanted = ran + waiting - waiting_;
  if (ran > 0 && wanted >= kLeastNanoseconds) {
    factor_ = static_cast<int>(wanted / ran);
    running_ = running;
    waiting_ = waiting;
  }
  return factor_;
}

}  // namespace spar::learner
