#ifndef SPAR_LEARNER_GATING_PAIR_LEASES_H_
#define SPAR_LEARNER_GATING_PAIR_LEASES_H_

#include <cstdint>
#include <vector>

namespace spar::learner {

// Who is playing which pair of one match. Times are in seconds.
class PairLeases {
 public:
  PairLeases(int pairs, double lease_seconds)
      : pairs_(pairs), lease_seconds_(lease_seconds) {}

  // Up to `count` of the lowest pairs that are neither done nor on a live
  // lease.
  std::vector<uint32_t> Grant(uint64_t worker, uint32_t count, double now);

  // Restarts the clock on all the worker's leases.
  void Renew(uint64_t worker, double now);

  // Whether the pair belongs to the match and has no result yet.
  bool IsPending(uint32_t pair) const;
  void MarkDone(uint32_t pair);
  int done() const { return done_; }

 private:
  struct Pair {
    bool done = false;
    uint64_t holder = 0;
    double expiry = 0;
  };

  std::vector<Pair> pairs_;
  double lease_seconds_;
  int done_ = 0;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_GATING_PAIR_LEASES_H_
