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
#include "learner/bout_results.h"
#include "learner/candidate.h"
#include "learner/database.h"
#include "proto/service.pb.h"

namespace spar {

// run.db: the run's networks, matches, bouts and metrics. Each change is on
// disk when its function returns. Thread-safe.
class Ledger {
 public:
  static absl::StatusOr<std::unique_ptr<Ledger>> Open(
      const Path& path, Database::IfMissing if_missing,
      Database::Access access = Database::Access::kWritable);

  // Drawn when the ledger was made.
  const std::string& run_id() const { return run_id_; }

  // In order of number, from 0 and without gaps.
  absl::StatusOr<std::vector<Candidate>> Candidates();
  absl::StatusOr<std::vector<uint32_t>> ReportedPairs(int64_t match_id);

  // Opens its match too, if it is not number 0, and sets its match_id.
  absl::Status AddCandidate(Candidate& candidate);
  // Returns those that repeat no earlier pair of the match.
  absl::StatusOr<std::vector<v1::PairResult>> AddPairs(
      int64_t match_id, std::span<const v1::PairResult> results);
  absl::Status CloseMatch(int64_t match_id, v1::Verdict verdict);

  // Of the bouts that were played at so many visits, and against the players
  // whom the anchors' names stand for now.
  absl::StatusOr<BoutResults> Bouts(int visits);
  // Returns the bout with the points and the repeats of these pairs.
  absl::StatusOr<BoutResult> AddBout(const BoutResult& bout,
                                     std::span<const v1::PairResult> pairs,
                                     int visits, double now);
  absl::Status SetAnchorPlayer(const std::string& name, uint64_t player);
  // Each candidate's Elo, by number. They are kept for users' own queries.
  absl::Status SetRatings(std::span<const double> ratings);

  absl::Status AddSettings(const Milestone& now,
                           std::span<const std::string> settings);
  absl::Status AddMetrics(const v1::RunStatus& status);
  // The games, steps and main losses of the last metrics up to then, or zeros.
  absl::StatusOr<v1::RunStatus> MetricsAt(double seconds);
  // The games that the run had at its last metrics or its last candidate.
  absl::StatusOr<int64_t> GamesLastSeen();

 private:
  Ledger(Database database, std::string run_id);

  const std::string run_id_;
  absl::Mutex mutex_;
  Database database_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar

#endif  // SPAR_LEARNER_LEDGER_H_
