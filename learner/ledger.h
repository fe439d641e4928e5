#ifndef SPAR_LEARNER_LEDGER_H_
#define SPAR_LEARNER_LEDGER_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "learner/database.h"
#include "proto/service.pb.h"
#include "rating/elo.h"
#include "rating/points.h"

namespace spar {

// Where a run stands.
struct Milestone {
  double seconds = 0;
  int64_t games = 0;
  int64_t steps = 0;
};

// A stored network and its match at the gate. Number 0, with which the run
// began, has no match.
struct Candidate {
  int64_t number = 0;
  Milestone stored_at;
  double elo = 0;

  int64_t match_id = 0;
  int64_t opponent = 0;
  uint64_t seed = 0;
  PairCounts pairs = {};
  PointSums points = {};  // Empty unless the game is played for points.
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
};

// Where a pair stands in PairCounts.
inline int BinOf(const v1::PairResult& result) {
  return result.as_first() + result.as_second() + 2;
}

// run.db: the run's networks, matches and metrics. Each change is on disk when
// its function returns. Thread-safe.
class Ledger {
 public:
  static absl::StatusOr<std::unique_ptr<Ledger>> Open(
      const Path& path, Database::IfMissing if_missing);

  // Drawn when the ledger was made.
  const std::string& run_id() const { return run_id_; }

  // In order of number, from 0 and without gaps.
  absl::StatusOr<std::vector<Candidate>> Candidates();
  absl::StatusOr<std::vector<uint32_t>> ReportedPairs(int64_t match_id);

  // Opens its match too, if it is not number 0, and sets its match_id.
  absl::Status AddCandidate(Candidate& candidate);
  absl::Status AddPairs(int64_t match_id,
                        std::span<const v1::PairResult> results);
  // `ratings` holds every candidate's Elo, by number.
  absl::Status CloseMatch(int64_t match_id, v1::Verdict verdict,
                          std::span<const double> ratings);

  absl::Status AddSettings(const Milestone& now,
                           std::span<const std::string> settings);
  absl::Status AddMetrics(const v1::RunStatus& status);

 private:
  Ledger(Database database, std::string run_id);

  const std::string run_id_;
  absl::Mutex mutex_;
  Database database_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar

#endif  // SPAR_LEARNER_LEDGER_H_
