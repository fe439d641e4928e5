#ifndef SPAR_LEARNER_GATING_PAIRS_H_
#define SPAR_LEARNER_GATING_PAIRS_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "proto/service.pb.h"

namespace spar::learner {

// Refuses results that no pair of games can have.
absl::Status CheckResults(
    const google::protobuf::RepeatedPtrField<v1::PairResult>& results);

// Where a pair stands in PairCounts.
inline int BinOf(const v1::PairResult& result) {
  return result.as_first() + result.as_second() + 2;
}

// Its points less luck where it has them, and otherwise 1 for a win and -1 for
// a loss.
inline double PointsPerGame(const v1::PairResult& result) {
  return result.has_points() ? result.points()
                             : (result.as_first() + result.as_second()) / 2.0;
}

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

#endif  // SPAR_LEARNER_GATING_PAIRS_H_
