#include "learner/gating/pairs.h"

#include <cmath>

#include "absl/strings/str_cat.h"

namespace spar::learner {

absl::Status CheckResults(
    const google::protobuf::RepeatedPtrField<v1::PairResult>& results) {
  // Far beyond a game's worth, as a poor network can see luck where there is
  // none.
  constexpr double kMostPoints = 1e6;
  const auto is_result = [](int result) { return result >= -1 && result <= 1; };
  for (const v1::PairResult& result : results) {
    if (!is_result(result.as_first()) || !is_result(result.as_second())) {
      return absl::InvalidArgumentError(absl::StrCat(
          "pair ", result.pair(), " has a result other than -1, 0 or 1"));
    }
    if (!(std::abs(result.points()) <= kMostPoints)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "pair ", result.pair(), " has ", result.points(), " points"));
    }
  }
  return absl::OkStatus();
}

std::vector<uint32_t> PairLeases::Grant(uint64_t worker, uint32_t count,
                                        double now) {
  std::vector<uint32_t> granted;
  for (uint32_t i = 0; i < pairs_.size() && granted.size() < count; ++i) {
    Pair& pair = pairs_[i];
    if (pair.done || pair.expiry > now) continue;
    pair.holder = worker;
    pair.expiry = now + lease_seconds_;
    granted.push_back(i);
  }
  return granted;
}

void PairLeases::Renew(uint64_t worker, double now) {
  for (Pair& pair : pairs_) {
    if (pair.holder == worker) pair.expiry = now + lease_seconds_;
  }
}

bool PairLeases::IsPending(uint32_t pair) const {
  return pair < pairs_.size() && !pairs_[pair].done;
}

void PairLeases::MarkDone(uint32_t pair) {
  if (!IsPending(pair)) return;
  pairs_[pair].done = true;
  ++done_;
}

}  // namespace spar::learner
