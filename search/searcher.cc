#include "search/searcher.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <span>
#include <system_error>
#include <thread>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/cleanup/cleanup.h"
#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "search/expectimax.h"
#include "search/leaf_batch.h"

namespace spar::search {
namespace {

// Virtual loss does little harm while the leaves in flight are a small part of
// the tree, so threads join and batches grow as it does.
constexpr int kVisitsPerThread = 32;
constexpr int kVisitsPerLeaf = 100;
constexpr int kMostLeaves = 16;

// Shares of a move's usual time: before the speed is known well enough to stop
// on, and for a game whose value is beyond kDecidedValue.
constexpr double kTimeToGauge = 0.1;
constexpr double kTimeWhenDecided = 0.25;
constexpr float kDecidedValue = 0.98F;

// They size the transposition table, which takes a millisecond to make for
// every few megabytes.
constexpr double kVisitsPerSecond = 2e5;
constexpr size_t kMaxTableBytes = 32 << 20;

int LeavesPerBatch(const Node& root, int threads) {
  return std::min(1 + (root.visits / (kVisitsPerLeaf * threads)), kMostLeaves);
}

// How many more visits the move to play has than any other.
int LeadInVisits(const PuctSearch& search) {
  const Tree& tree = search.tree();
  const Move best = search.BestMove();
  int own = 0;
  int rival = 0;
  for (const Edge& edge : tree.open_edges(tree.root())) {
    int& most = edge.move == best ? own : rival;
    most = std::max(most, tree.node(edge.child).visits);
  }
  return own - rival;
}

// Up to one thread for each batch. They take turns at the tree, and each
// evaluates its own batch meanwhile.
class SearchThreads {
 public:
  SearchThreads(PuctSearch& search, std::span<LeafBatch> batches, int visits,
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
    search_.QueueLeaves(batch, visits_ - root().in_flight,
                        LeavesPerBatch(root(), threads()));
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

struct Searcher::Shared {
  std::shared_ptr<const Game> game;
  SearchOptions options;
  std::optional<Expectimax> expectimax = {};  // With dice; the rest is PUCT's.
  std::vector<LeafBatch> batches = {};        // One for each thread.
  std::vector<PuctSearch*> waiting = {};      // For the first batch.
  // With an NNUE, one for each batch's evaluator.
  std::vector<AlphaBeta::Worker> workers = {};
};

Searcher::Searcher(const std::shared_ptr<const Game>& game,
                   const net::Network& network, const SearchOptions& options)
    : Searcher(std::make_shared<Shared>(Shared{game, options}), options.seed) {
  if (HasDice(*game)) {
    shared_->expectimax.emplace(game, network);
    return;
  }
  shared_->batches.reserve(options.threads);
  for (int i = 0; i < options.threads; ++i)
    shared_->batches.emplace_back(game, network);
  if (shared_->batches.front().evaluator() == nullptr ||
      options.puct.even_for_nnue)
    return;
  for (const LeafBatch& batch : shared_->batches)
    shared_->workers.push_back({Negamax(game), batch.evaluator()});
  alpha_beta_.emplace(game);
}

Searcher::Searcher(std::shared_ptr<Shared> shared, uint64_t seed)
    : shared_(std::move(shared)),
      puct_(shared_->game, shared_->options.puct, seed) {
  if (!shared_->workers.empty()) alpha_beta_.emplace(shared_->game);
}

Searcher Searcher::Sibling(uint64_t seed) const { return {shared_, seed}; }

absl::Status Searcher::WarmUp() {
  for (LeafBatch& batch : shared_->batches)
    SPAR_RETURN_IF_ERROR(batch.WarmUp());
  return absl::OkStatus();
}

void Searcher::Reset(const State& state, MoveFilter filter) {
  puct_.Reset(state, std::move(filter));
  plays_.clear();
  if (alpha_beta_) alpha_beta_->Reset(state);
}

void Searcher::MoveTo(const State& state) {
  puct_.Reset(state);
  plays_.clear();
  if (alpha_beta_) alpha_beta_->MoveTo(state);
}

void Searcher::Advance(Move move) {
  puct_.Advance(move);
  if (alpha_beta_) alpha_beta_->Advance(move);
  plays_.clear();
}

void Searcher::Start(const SearchLimits& limits) {
  limits_ = limits;
  start_ = shared_->options.now();
  visits_kept_.reset();
  plays_.clear();
}

bool Searcher::Done() {
  if (shared_->expectimax) return !plays_.empty();
  if (visits() == 0) return false;
  const int moves =
      by_alpha_beta() ? alpha_beta_->move_count() : tree().root().edge_count;
  if (moves == 1 && !limits_.value_matters) return true;
  return Exhausted() || !HasTime() || !ClockAllowsMore();
}

bool Searcher::Exhausted() const {
  return by_alpha_beta() ? alpha_beta_->Done(limits_.visits)
                         : puct_.Done(limits_.visits);
}

int Searcher::visits() const {
  return by_alpha_beta() ? alpha_beta_->visits() : tree().root().visits;
}

bool Searcher::proven() const {
  return by_alpha_beta() ? alpha_beta_->proven() : tree().root().proven;
}

bool Searcher::HasTime() const {
  return !limits_.stop.stop_requested() &&
         (!limits_.timed() ||
          shared_->options.now() - start_ < limits_.longest());
}

// The search goes past its usual time only while the move to play is not the
// one with the most visits. It stops sooner if no other could get the most in
// that time, or if the game is decided. The other searches take the usual time.
bool Searcher::ClockAllowsMore() {
  const absl::Duration usual = limits_.clock.usual;
  if (usual == absl::InfiniteDuration()) return true;
  const absl::Duration spent = shared_->options.now() - start_;
  if (shared_->expectimax || by_alpha_beta()) return spent < usual;

  const Node& root = tree().root();
  visits_kept_ = std::min(visits_kept_.value_or(root.visits), root.visits);
  if (spent <= kTimeToGauge * usual) return true;
  const int lead = LeadInVisits(puct_);
  if (spent >= usual) return lead < 0;
  if (spent >= kTimeWhenDecided * usual &&
      std::abs(shared_->game->Value(root.outcome)) > kDecidedValue)
    return false;
  const double visits_to_come = (root.visits - *visits_kept_ + 1) *
                                absl::FDivDuration(usual - spent, spent);
  return lead <= visits_to_come;
}

absl::Status Searcher::Run(const SearchHooks& hooks) {
  if (shared_->expectimax) {
    const auto go_on = [&] {
      return HasTime() && ClockAllowsMore() && hooks.go_on();
    };
    SPAR_ASSIGN_OR_RETURN(plays_,
                          shared_->expectimax->Rank(state(), limits_, go_on));
    return hooks.report();
  }
  bool wanted = true;
  do {
    const absl::Time pause = shared_->options.now() + hooks.interval;
    const auto go_on = [&] {
      wanted = !Done() && hooks.go_on();
      return wanted && shared_->options.now() < pause;
    };
    SPAR_RETURN_IF_ERROR(RunUntil(go_on));
    SPAR_RETURN_IF_ERROR(hooks.report());
  } while (wanted && !Exhausted());
  return absl::OkStatus();
}

absl::Status Searcher::RunUntil(absl::FunctionRef<bool()> go_on) {
  if (!by_alpha_beta())
    return SearchThreads(puct_, shared_->batches, limits_.visits, go_on).Run();
  const SearchOptions& options = shared_->options;
  const absl::Duration time = std::min(limits_.longest(), limits_.clock.usual);
  alpha_beta_->Reserve(
      std::min<double>(limits_.visits, kVisitsPerSecond * options.threads *
                                           absl::ToDoubleSeconds(time)),
      std::min(options.puct.max_tree_bytes, kMaxTableBytes));
  alpha_beta_->Run(
      shared_->workers,
      {.visits = limits_.visits, .every_move = limits_.value_matters}, go_on);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<RootMove>> Searcher::Search(
    const State& state, const SearchLimits& limits) {
  Reset(state);
  Start(limits);
  SPAR_RETURN_IF_ERROR(Run());
  return Moves();
}

absl::StatusOr<bool> Searcher::Step() {
  if (Done()) return false;
  // The plays of one position fill a batch, so expectimax waits for no other.
  // Alpha-beta has no batches.
  if (shared_->expectimax || by_alpha_beta()) {
    SPAR_RETURN_IF_ERROR(Run());
    return false;
  }
  puct_.QueueLeaves(shared_->batches.front(), limits_.visits,
                    LeavesPerBatch(tree().root(), /*threads=*/1));
  shared_->waiting.push_back(&puct_);
  return true;
}

absl::Status Searcher::Submit() {
  if (shared_->waiting.empty()) return absl::OkStatus();
  return shared_->batches.front().Submit();
}

absl::Status Searcher::Collect() {
  if (shared_->waiting.empty()) return absl::OkStatus();
  LeafBatch& batch = shared_->batches.front();
  SPAR_RETURN_IF_ERROR(batch.Collect());
  for (PuctSearch* search : shared_->waiting) search->BackUp(batch);
  shared_->waiting.clear();
  return absl::OkStatus();
}

Move Searcher::BestMove() const {
  if (by_alpha_beta()) return alpha_beta_->BestMove();
  return shared_->expectimax ? plays_.front().move : puct_.BestMove();
}

std::vector<RootMove> Searcher::Moves() const {
  if (by_alpha_beta()) return alpha_beta_->Moves();
  return shared_->expectimax ? plays_ : puct_.RootMoves();
}

absl::Status Searcher::Deepen(Move move) {
  if (!shared_->expectimax) return absl::OkStatus();
  return shared_->expectimax->Deepen(state(), move, plays_);
}

}  // namespace spar::search
