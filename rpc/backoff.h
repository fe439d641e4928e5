#ifndef SPAR_RPC_BACKOFF_H_
#define SPAR_RPC_BACKOFF_H_

#include <algorithm>
#include <cstdint>

#include "absl/time/time.h"
#include "base/random.h"

namespace spar {

// The pauses between the attempts at one call. They grow, and each is from half
// to one and a half times its mean, so that workers do not return all at once.
class Backoff {
  static constexpr int kLongestMeanPushBackMs = 10'000;

 public:
  static constexpr absl::Duration kLongestAfterPushBack =
      absl::Milliseconds(kLongestMeanPushBackMs * 3 / 2);

  explicit Backoff(uint64_t seed) : random_(seed) {}

  absl::Duration AfterOutage() {
    return Next(absl::Milliseconds(50), absl::Seconds(2));
  }

  // A learner pays for each call that it turns away, and has work for seconds.
  absl::Duration AfterPushBack() {
    return Next(absl::Seconds(1), absl::Milliseconds(kLongestMeanPushBackMs));
  }

 private:
  absl::Duration Next(absl::Duration least, absl::Duration most) {
    constexpr double kGrowth = 1.4;
    mean_ = std::clamp(mean_ * kGrowth, least, most);
    return mean_ * (0.5 + random_.Uniform());
  }

  Random random_;
  absl::Duration mean_;
};

}  // namespace spar

#endif  // SPAR_RPC_BACKOFF_H_
