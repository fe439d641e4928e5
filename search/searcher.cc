#include "search/searcher.h"

#include <algorithm>
#include <exception>
#include <span>
#include <system_error>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/cleanup/cleanup.h"
#include "absl/synchronization/mutex.h"
#include "base/status.h"

namespace spar::search {
namespace {

// Virtual loss does little harm while the leaves in flight are a small part of
// the tree, so threads join and batches grow as it does.
constexpr int kVisitsPerThread = 32;
constexpr int kVisitsPerLeaf = 100;
constexpr int kMostLeaves = 16;

// The threads of one call to Run.
class Crew {
 public:
  Crew(PuctSearch& search, std::span<LeafBatch> batches, int visits,
       absl::FunctionRef<bool()> go_on)
      : batches_(batches), visits_(visits), go_on_(go_on), search_(search) {}

  absl::Status Run() {
    Work(batches_.front());
    helpers_.clear();
    const absl::MutexLock lock(mutex_);
    if (thrown_) std::rethrow_exception(thrown_);
    return status_;
  }

 private:
  void Work(LeafBatch& batch) {
    const absl::MutexLock lock(mutex_);
    try {
      SearchUntilDone(batch);
    } catch (...) {
      thrown_ = std::current_exception();
    }
    over_ = true;
    tree_changed_.SignalAll();
  }

  void SearchUntilDone(LeafBatch& batch) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    while (!over_ && !search_.Done(visits_) &&
           (root().visits == 0 || go_on_())) {
      if (WantsHelper()) StartHelper();
      SearchBatch(batch);
    }
  }

  // If the system has no thread to give, the search makes do with those it has.
  void StartHelper() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    LeafBatch& spare = batches_[threads()];
    try {
      helpers_.emplace_back([this, &spare] { Work(spare); });
    } catch (const std::system_error&) {
      batches_ = batches_.first(threads());
    }
  }

  void SearchBatch(LeafBatch& batch) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const int size = 1 + (root().visits / (kVisitsPerLeaf * threads()));
    search_.QueueLeaves(batch, visits_ - root().in_flight,
                        std::min(size, kMostLeaves));
    const std::vector<QueuedLeaf> leaves = search_.TakeQueued();
    if (leaves.empty()) {
      if (root().in_flight > 0) tree_changed_.Wait(&mutex_);
      return;
    }
    const absl::Status status = EvaluateUnlocked(batch);
    // The tree may have been left half changed.
    if (thrown_) return;
    status_.Update(status);
    if (status.ok()) {
      search_.BackUp(batch, leaves);
    } else {
      over_ = true;
    }
    tree_changed_.SignalAll();
  }

  absl::Status EvaluateUnlocked(LeafBatch& batch)
      ABSL_NO_THREAD_SAFETY_ANALYSIS {
    const absl::Cleanup relock = [this] { mutex_.lock(); };
    mutex_.unlock();
    return batch.Evaluate();
  }

  bool WantsHelper() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return threads() < std::ssize(batches_) &&
           root().visits >= kVisitsPerThread * threads();
  }
  int threads() const { return 1 + static_cast<int>(helpers_.size()); }
  const Node& root() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return search_.tree().root();
  }

  std::span<LeafBatch> batches_;
  int visits_;
  absl::FunctionRef<bool()> go_on_;

  absl::Mutex mutex_;
  absl::CondVar tree_changed_;
  PuctSearch& search_ ABSL_GUARDED_BY(mutex_);
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
  // Such as a want of memory. Run throws it in the caller's thread.
  std::exception_ptr thrown_ ABSL_GUARDED_BY(mutex_);
  bool over_ ABSL_GUARDED_BY(mutex_) = false;
  // Under the mutex until the search is over, and then Run's alone.
  std::vector<std::jthread> helpers_;
};

}  // namespace

SearchThreads::SearchThreads(const std::shared_ptr<const Game>& game,
                             const net::Network& network, int threads) {
  batches_.reserve(threads);
  for (int i = 0; i < threads; ++i) batches_.emplace_back(game, network);
}

absl::Status SearchThreads::WarmUp() {
  for (LeafBatch& batch : batches_) SPAR_RETURN_IF_ERROR(batch.WarmUp());
  return absl::OkStatus();
}

absl::Status SearchThreads::Run(PuctSearch& search, int visits,
                                absl::FunctionRef<bool()> go_on) {
  return Crew(search, batches_, visits, go_on).Run();
}

}  // namespace spar::search
