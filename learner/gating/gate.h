#ifndef SPAR_LEARNER_GATING_GATE_H_
#define SPAR_LEARNER_GATING_GATE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "learner/gating/gate_rule.h"
#include "learner/gating/pairs.h"
#include "learner/service/model_cache.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_folder.h"
#include "proto/service.pb.h"

namespace spar::learner {

// The learner's side of the gate: stores candidates, keeps the score of one
// match at a time, and keeps best.safetensors. `now` is the run's age in
// seconds. Thread-safe.
class Gate {
 public:
  // Takes up the match that the database has open, if any. In an empty
  // database, `first` becomes number 0 and the best.
  static absl::StatusOr<std::unique_ptr<Gate>> Open(
      v1::GateConfig config, RunFolder folder, RunDatabase& database,
      ModelCache& model_cache, const SharedModel& first,
      const RunCounters& now = {});

  // Whether it is time for another candidate. `evaluations` is what self-play
  // and training have cost since the gate was opened.
  bool WantsCandidate(double now, double evaluations) const;

  // Stores the model and opens its match, skipping one that is open still.
  // Does nothing if it is the last candidate over again.
  absl::Status Nominate(SharedModel model, const RunCounters& now,
                        uint64_t seed);

  // Says that the open match, if any, is that of the run's final weights.
  absl::Status MarkFinal();

  // Ends the open match on the pairs it has, as at the cap on pairs. One that
  // has none stays open.
  absl::Status Adjudicate();

  // As in service.proto, but without waiting.
  v1::LeasePairsReply Lease(const v1::LeasePairsRequest& request, double now);
  absl::StatusOr<v1::MatchTotals> Report(const v1::ReportPairsRequest& request,
                                         double now);
  absl::StatusOr<v1::SendVerdictReply> Decide(
      const v1::SendVerdictRequest& request);

  // Whether the open match's totals call for a verdict.
  bool IsVerdictDue() const;
  // Wait until another match is open, or until none is, for up to `timeout`.
  void AwaitMatchOtherThan(int64_t match_id, absl::Duration timeout) const;
  bool AwaitIdle(absl::Duration timeout) const;

  SharedModel best() const;
  std::vector<Candidate> candidates() const;
  // The candidates after that number which have their verdicts.
  std::vector<Candidate> DecidedAfter(int64_t number) const;
  // How long the last match took to yield its first few pairs; 0 if unknown.
  double round_seconds() const;
  void Describe(v1::RunStatus& status) const;
  // The first failure to write to the run folder.
  absl::Status health() const;

 private:
  // Of the last candidate.
  struct OpenMatch {
    SharedModel candidate;
    PairLeases leases;
    std::optional<double> first_lease;
    CandidateKind kind = CandidateKind::kMidRun;
    int64_t repeats_in_a_row = 0;
  };

  Gate(v1::GateConfig config, RunFolder folder, RunDatabase& database);

  absl::Status Resume(ModelCache& model_cache)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status Store(const ModelFile& model, Candidate candidate)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Begin(SharedModel candidate) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status Close(v1::Verdict verdict) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Closes the open match if no verdict that it would accept is going to come.
  absl::Status CloseIfBeyondEvaluators() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool IsOpen(int64_t match_id) const ABSL_SHARED_LOCKS_REQUIRED(mutex_);
  v1::Verdict Due() const ABSL_SHARED_LOCKS_REQUIRED(mutex_);
  v1::MatchTotals TotalsOf(int64_t match_id) const
      ABSL_SHARED_LOCKS_REQUIRED(mutex_);

  const v1::GateConfig config_;
  const RunFolder folder_;
  RunDatabase& database_;

  mutable absl::Mutex mutex_;
  std::vector<Candidate> candidates_ ABSL_GUARDED_BY(mutex_);
  SharedModel best_ ABSL_GUARDED_BY(mutex_);
  std::optional<OpenMatch> match_ ABSL_GUARDED_BY(mutex_);
  double last_contact_ ABSL_GUARDED_BY(mutex_) = 0;  // With any evaluator.
  double evaluations_ ABSL_GUARDED_BY(mutex_) = 0;   // Spent on matches.
  double round_seconds_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Status health_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_GATING_GATE_H_
