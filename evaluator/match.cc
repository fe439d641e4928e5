#include "evaluator/match.h"

#include <map>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "base/status_macros.h"
#include "evaluator/match_table.h"

namespace spar {
namespace {

// Hands out a match's games one by one, and joins their reports into pairs.
// Thread-safe.
class Schedule {
 public:
  Schedule(const MatchCallbacks& callbacks, std::stop_token stop)
      : callbacks_(callbacks), stop_(std::move(stop)) {}

  std::optional<Fixture> Next() {
    const absl::MutexLock lock(mutex_);
    if (second_leg_) return std::exchange(second_leg_, std::nullopt);
    if (exhausted_ || stop_.stop_requested()) return std::nullopt;
    const std::optional<int64_t> pair = callbacks_.next_pair();
    exhausted_ = !pair;
    if (!pair) return std::nullopt;
    second_leg_ = Fixture{.pair = *pair, .leg = 1};
    return Fixture{.pair = *pair, .leg = 0};
  }

  void Finish(const Fixture& fixture, const GameReport& report) {
    const absl::MutexLock lock(mutex_);
    const auto other = unpaired_.find({fixture.pair, 1 - fixture.leg});
    if (other == unpaired_.end()) {
      unpaired_.emplace(std::pair(fixture.pair, fixture.leg), report);
      return;
    }
    PairReport pair = {.number = fixture.pair, .games = {}};
    pair.games[fixture.leg] = report;
    pair.games[1 - fixture.leg] = std::move(unpaired_.extract(other).mapped());
    if (!stop_.stop_requested()) callbacks_.on_pair(pair);
  }

 private:
  const MatchCallbacks& callbacks_;
  const std::stop_token stop_;
  absl::Mutex mutex_;
  bool exhausted_ ABSL_GUARDED_BY(mutex_) = false;
  std::optional<Fixture> second_leg_ ABSL_GUARDED_BY(mutex_);
  // By pair and leg. A caller may give out the same pair again.
  std::multimap<std::pair<int64_t, int>, GameReport> unpaired_
      ABSL_GUARDED_BY(mutex_);
};

// The games that one thread plays at once.
class Hall {
 public:
  Hall(const Game& game, const Player& player, const Player& opponent,
       const MatchOptions& options, const std::stop_token& stop)
      : game_(game),
        options_(options),
        stop_(stop),
        capacity_(player.needs_own_core() || opponent.needs_own_core()
                      ? 1
                      : options.parallel_games),
        contestants_{{{player.name(), player.NewTeam(stop)},
                      {opponent.name(), opponent.NewTeam(stop)}}} {
    if (player.needs_adjudicator() || opponent.needs_adjudicator()) {
      players_adjudicator_ =
          (player.needs_adjudicator() ? opponent : player).NewAdjudicator();
      adjudicator_ = players_adjudicator_ ? players_adjudicator_.get()
                                          : options.adjudicator;
    }
    const Network* judge = player.luck_judge() != nullptr
                               ? player.luck_judge()
                               : opponent.luck_judge();
    // The game outlives the hall, so the pointer need not own it.
    if (judge != nullptr && options.measure_luck)
      luck_judge_.emplace(
          std::shared_ptr<const Game>(std::shared_ptr<void>(), &game), *judge);
  }

  absl::Status Run(Schedule& schedule) {
    while (!stop_.stop_requested()) {
      // One new game a round, so that the threads share a short match evenly.
      if (busy_ < capacity_) SPAR_RETURN_IF_ERROR(StartGame(schedule));
      if (busy_ == 0) break;
      SPAR_RETURN_IF_ERROR(PlayRound());
      ReportFinished(schedule);
    }
    return absl::OkStatus();
  }

 private:
  absl::Status StartGame(Schedule& schedule) {
    const std::optional<Fixture> fixture = schedule.Next();
    if (!fixture) return absl::OkStatus();
    if (busy_ == std::ssize(tables_))
      tables_.push_back(std::make_unique<MatchTable>(
          game_, contestants_, luck_judge_ ? &*luck_judge_ : nullptr,
          adjudicator_));
    return tables_[busy_++]->Start(*fixture, options_.seed);
  }

  absl::Status PlayRound() {
    std::optional<CoreBudget::Lease> lease;
    if (options_.budget != nullptr)
      lease.emplace(*options_.budget, options_.priority);
    for (int i = 0; i < busy_; ++i) SPAR_RETURN_IF_ERROR(tables_[i]->Advance());
    for (const Contestant& contestant : contestants_) {
      SPAR_RETURN_IF_ERROR(contestant.team->Evaluate());
    }
    return absl::OkStatus();
  }

  void ReportFinished(Schedule& schedule) {
    for (int i = busy_ - 1; i >= 0; --i) {
      if (!tables_[i]->finished()) continue;
      schedule.Finish(tables_[i]->fixture(), tables_[i]->report());
      std::swap(tables_[i], tables_[--busy_]);
    }
  }

  const Game& game_;
  const MatchOptions& options_;
  const std::stop_token stop_;
  const int capacity_;
  const std::array<Contestant, 2> contestants_;
  std::optional<Expectimax> luck_judge_;
  std::unique_ptr<Adjudicator> players_adjudicator_;
  const Adjudicator* adjudicator_ = nullptr;
  // The first `busy_` have a game in progress, and the rest wait for one.
  std::vector<std::unique_ptr<MatchTable>> tables_;
  int busy_ = 0;
};

}  // namespace

absl::Status PlayMatch(const Game& game, const Player& player,
                       const Player& opponent, const MatchOptions& options,
                       const MatchCallbacks& callbacks,
                       const std::stop_token& stop) {
  std::stop_source halt;
  const std::stop_callback relay(stop, [&] { halt.request_stop(); });
  Schedule schedule(callbacks, halt.get_token());
  absl::Status failure;  // Written only by the thread that causes the halt.
  const auto play = [&] {
    Hall hall(game, player, opponent, options, halt.get_token());
    absl::Status status = hall.Run(schedule);
    if (!status.ok() && halt.request_stop()) failure = std::move(status);
  };

  std::vector<std::jthread> threads;
  for (int i = 1; i < options.threads; ++i) threads.emplace_back(play);
  play();
  threads.clear();
  return failure;
}

}  // namespace spar
