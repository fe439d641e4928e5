#ifndef SPAR_LEARNER_RATINGS_RATING_SCHEDULER_H_
#define SPAR_LEARNER_RATINGS_RATING_SCHEDULER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "base/random.h"
#include "learner/gating/gate.h"
#include "learner/notify.h"
#include "learner/ratings/bout_plan.h"
#include "learner/ratings/run_ratings.h"
#include "learner/service/model_cache.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_folder.h"
#include "proto/service.pb.h"

namespace spar::learner {

// The learner's side of the rating games: hands out bouts, stores their results
// and keeps the ratings. `now` is the run's age in seconds. Thread-safe.
class RatingScheduler {
 public:
  // `results` are those that the database holds.
  RatingScheduler(v1::Config config, RunFolder folder, RunDatabase& database,
                  ModelCache& model_cache, const Gate& gate,
                  BoutResults results, Notify notify);

  // As in service.proto.
  v1::LeaseBoutReply Lease(const v1::Caller& caller, double now);
  absl::Status Report(const v1::ReportBoutRequest& request, double now);

  // From now on, hands out closing bouts to those who ask the gate for pairs.
  void BeginClosing();
  // Whether any more are wanted.
  bool IsClosing();
  std::optional<v1::Bout> LeaseClosing(const v1::LeasePairsRequest& request,
                                       double now);

  // Fills in all that DescribeCandidates and DescribeRatings do.
  void Describe(v1::RunStatus& status);
  // Brings the database's copy of the ratings up to date.
  absl::Status StoreRatings();
  // The first failure to write to the database.
  absl::Status health() const;

 private:
  struct OpenBout {
    BoutPlan plan;
    uint64_t anchor_player = 0;
    double leased_at = 0;
    SharedModel player;
    SharedModel opponent;  // Null for an anchor.
  };

  // An evaluator's time off from an opponent that has failed it.
  struct Pause {
    double seconds = 0;
    double until = 0;
  };

  const RunRatings& Ratings() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Nothing if a network's file cannot be read.
  std::optional<v1::Bout> Open(const BoutPlan& plan, double now)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool WantsClosingBout() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Gives each anchor's name to the player that was last announced under it.
  absl::Status FollowAnchors(const v1::Caller& caller)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  BoutChoices ChoicesOf(const v1::Caller& caller, double now)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool IsPaused(uint64_t worker, const std::string& anchor, double now) const
      ABSL_SHARED_LOCKS_REQUIRED(mutex_);
  void NoteOutcome(uint64_t worker, const BoutResult& bout, double now)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Null if its file cannot be read.
  SharedModel ModelOf(int64_t number) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const v1::Config config_;
  const RunFolder folder_;
  RunDatabase& database_;
  ModelCache& model_cache_;
  const Gate& gate_;
  const Notify notify_;

  mutable absl::Mutex mutex_;
  Random random_ ABSL_GUARDED_BY(mutex_);
  BoutResults results_ ABSL_GUARDED_BY(mutex_);
  std::optional<RunRatings> ratings_ ABSL_GUARDED_BY(mutex_);  // If fresh.
  std::optional<Matchup> closing_ ABSL_GUARDED_BY(mutex_);
  std::map<uint64_t, OpenBout> bouts_ ABSL_GUARDED_BY(mutex_);
  std::map<int64_t, std::weak_ptr<const ModelFile>> models_
      ABSL_GUARDED_BY(mutex_);
  std::set<int64_t> lost_networks_ ABSL_GUARDED_BY(mutex_);
  // By worker and anchor. An empty name stands for the networks.
  std::map<std::pair<uint64_t, std::string>, Pause> pauses_
      ABSL_GUARDED_BY(mutex_);
  // The player that each worker last gave for each anchor.
  std::map<std::pair<uint64_t, std::string>, uint64_t> announced_
      ABSL_GUARDED_BY(mutex_);
  absl::Status health_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_RATINGS_RATING_SCHEDULER_H_
