#include "evaluator/match/match.h"

#include <map>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "evaluator/match/game_runner.h"
#include "search/expectimax.h"

namespace spar::evaluator {
namespace {

// Hands out a match's games one by one, and joins their reports into pairs.
// Thread-safe.
class PairingQueue {
 public:
  PairingQueue(const TournamentCallbacks& callbacks, std::stop_token stop)
      : callbacks_(callbacks), stop_(std::move(stop)) {}

  std::optional<Pairing> Next();
  void Finish(const Pairing& pairing, const GameReport& report);

 private:
  const TournamentCallbacks& callbacks_;
  const std::stop_token stop_;
  absl::Mutex mutex_;
  bool exhausted_ ABSL_GUARDED_BY(mutex_) = false;
  std::optional<Pairing> second_leg_ ABSL_GUARDED_BY(mutex_);
  // By pair and leg. A caller may give out the same pair again.
  std::multimap<std::pair<PairId, int>, GameReport> unpaired_
      ABSL_GUARDED_BY(mutex_);
};

std::optional<Pairing> PairingQueue::Next() {
  const absl::MutexLock lock(mutex_);
  if (second_leg_) return std::exchange(second_leg_, std::nullopt);
  if (exhausted_ || stop_.stop_requested()) return std::nullopt;
  const std::optional<PairId> pair = callbacks_.next_pair();
  exhausted_ = !pair;
  if (!pair) return std::nullopt;
  second_leg_ = Pairing{.pair = *pair, .leg = 1};
  return Pairing{.pair = *pair, .leg = 0};
}

void PairingQueue::Finish(const Pairing& pairing, const GameReport& report) {
  const absl::MutexLock lock(mutex_);
  const auto other = unpaired_.find({pairing.pair, 1 - pairing.leg});
  if (other == unpaired_.end()) {
    unpaired_.emplace(std::pair(pairing.pair, pairing.leg), report);
    return;
  }
  PairReport pair = {.number = pairing.pair.number,
                     .games = {},
                     .player = pairing.pair.player,
                     .opponent = pairing.pair.opponent};
  pair.games[pairing.leg] = report;
  pair.games[1 - pairing.leg] = std::move(unpaired_.extract(other).mapped());
  if (!stop_.stop_requested()) callbacks_.on_pair(pair);
}

// The games that one thread plays at once.
class MatchWorker {
 public:
  // All must outlive the worker.
  MatchWorker(const Game& game, std::span<const engine::Player* const> players,
              const MatchOptions& options, std::stop_token stop);

  absl::Status Run(PairingQueue& pairings);

 private:
  // What a player has on this thread.
  struct Contestant {
    const engine::Player* player = nullptr;
    std::unique_ptr<engine::Team> team;
    std::vector<std::unique_ptr<engine::Seat>> free_seats;
    std::unique_ptr<engine::Adjudicator> adjudicator;
    std::unique_ptr<search::Expectimax> luck_judge;

    Place TakePlace();
  };

  bool NeedsOwnCore(const Pairing& pairing) const;
  bool HasRoom() const;
  Judges JudgesOf(const PairId& pair) const;
  absl::Status StartGame(PairingQueue& pairings);
  absl::Status PlayRound();
  void ReportFinished(PairingQueue& pairings);

  const Game& game_;
  const MatchOptions& options_;
  const std::stop_token stop_;
  std::vector<Contestant> contestants_;
  std::vector<std::unique_ptr<GameRunner>> runners_;
  std::optional<Pairing> next_;  // It waits for the worker to empty.
};

MatchWorker::MatchWorker(const Game& game,
                         std::span<const engine::Player* const> players,
                         const MatchOptions& options, std::stop_token stop)
    : game_(game), options_(options), stop_(std::move(stop)) {
  // The game outlives the worker, so the pointer need not own it.
  const std::shared_ptr<const Game> shared(std::shared_ptr<void>(), &game);
  for (const engine::Player* player : players) {
    Contestant& contestant = contestants_.emplace_back();
    contestant.player = player;
    contestant.team = player->NewTeam(stop_);
    if (options.players_judge)
      contestant.adjudicator = player->NewAdjudicator();
    if (const net::Network* judge = player->luck_judge();
        judge != nullptr && options.measure_luck)
      contestant.luck_judge =
          std::make_unique<search::Expectimax>(shared, *judge);
  }
}

absl::Status MatchWorker::Run(PairingQueue& pairings) {
  while (!stop_.stop_requested()) {
    // One new game a round, so that the threads share a short match evenly.
    if (HasRoom()) SPAR_RETURN_IF_ERROR(StartGame(pairings));
    if (runners_.empty()) break;
    SPAR_RETURN_IF_ERROR(PlayRound());
    ReportFinished(pairings);
  }
  return absl::OkStatus();
}

Place MatchWorker::Contestant::TakePlace() {
  if (free_seats.empty()) free_seats.push_back(team->NewSeat());
  Place place = {player->name(), std::move(free_seats.back())};
  free_seats.pop_back();
  return place;
}

bool MatchWorker::NeedsOwnCore(const Pairing& pairing) const {
  return options_.clock ||
         contestants_[pairing.pair.player].player->needs_own_core() ||
         contestants_[pairing.pair.opponent].player->needs_own_core();
}

bool MatchWorker::HasRoom() const {
  return runners_.empty() || (std::ssize(runners_) < options_.parallel_games &&
                              !NeedsOwnCore(runners_.front()->pairing()));
}

Judges MatchWorker::JudgesOf(const PairId& pair) const {
  const Contestant& one = contestants_[pair.player];
  const Contestant& other = contestants_[pair.opponent];
  Judges judges = {.luck = (one.luck_judge ? one : other).luck_judge.get()};
  if (one.player->needs_adjudicator() || other.player->needs_adjudicator()) {
    const engine::Adjudicator* own =
        (one.adjudicator ? one : other).adjudicator.get();
    judges.count = own != nullptr ? own : options_.adjudicator;
  }
  return judges;
}

absl::Status MatchWorker::StartGame(PairingQueue& pairings) {
  if (!next_) next_ = pairings.Next();
  if (!next_ || (!runners_.empty() && NeedsOwnCore(*next_)))
    return absl::OkStatus();
  const Pairing pairing = *std::exchange(next_, std::nullopt);
  runners_.push_back(std::make_unique<GameRunner>(
      game_, options_, pairing,
      std::array{contestants_[pairing.pair.player].TakePlace(),
                 contestants_[pairing.pair.opponent].TakePlace()},
      JudgesOf(pairing.pair)));
  return runners_.back()->Start();
}

absl::Status MatchWorker::PlayRound() {
  std::optional<CoreBudget::Lease> lease;
  if (options_.budget != nullptr)
    lease.emplace(*options_.budget, options_.priority);
  for (const auto& table : runners_) SPAR_RETURN_IF_ERROR(table->Advance());
  for (const Contestant& contestant : contestants_)
    SPAR_RETURN_IF_ERROR(contestant.team->Submit());
  for (const Contestant& contestant : contestants_)
    SPAR_RETURN_IF_ERROR(contestant.team->Collect());
  return absl::OkStatus();
}

void MatchWorker::ReportFinished(PairingQueue& pairings) {
  for (std::unique_ptr<GameRunner>& table : runners_) {
    if (!table->finished()) continue;
    const Pairing& pairing = table->pairing();
    pairings.Finish(pairing, table->report());
    contestants_[pairing.pair.player].free_seats.push_back(table->Vacate(0));
    contestants_[pairing.pair.opponent].free_seats.push_back(table->Vacate(1));
    table.reset();
  }
  std::erase(runners_, nullptr);
}

}  // namespace

absl::Status PlayMatch(const Game& game, const engine::Player& player,
                       const engine::Player& opponent,
                       const MatchOptions& options,
                       const MatchCallbacks& callbacks,
                       const std::stop_token& stop) {
  const auto next_pair = [&]() -> std::optional<PairId> {
    const std::optional<int64_t> number = callbacks.next_pair();
    if (!number) return std::nullopt;
    return PairId{.number = *number};
  };
  const std::array players = {&player, &opponent};
  return PlayTournament(game, players, options, {next_pair, callbacks.on_pair},
                        stop);
}

absl::Status PlayTournament(const Game& game,
                            std::span<const engine::Player* const> players,
                            const MatchOptions& options,
                            const TournamentCallbacks& callbacks,
                            const std::stop_token& stop) {
  std::stop_source halt;
  const std::stop_callback relay(stop, [&] { halt.request_stop(); });
  PairingQueue pairings(callbacks, halt.get_token());
  absl::Status failure;  // Written only by the thread that causes the halt.
  const auto play = [&] {
    MatchWorker worker(game, players, options, halt.get_token());
    absl::Status status = worker.Run(pairings);
    if (!status.ok() && halt.request_stop()) failure = std::move(status);
  };

  std::vector<std::jthread> threads;
  for (int i = 1; i < options.threads; ++i) threads.emplace_back(play);
  play();
  threads.clear();
  return failure;
}

}  // namespace spar::evaluator
