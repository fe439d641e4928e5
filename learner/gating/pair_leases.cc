#include "learner/gating/pair_leases.h"

namespace spar::learner {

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
