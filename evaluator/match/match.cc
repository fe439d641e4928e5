#include "evaluator/match/match.h"

#include <algorithm>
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
  PairingQueue(const MatchCallbacks& callbacks, std::stop_token stop)
      : callbacks_(callbacks), stop_(std::move(stop)) {}

  std::optional<Pairing> Next() {
    const absl::MutexLock lock(mutex_);
    if (second_game_) return std::exchange(second_game_, std::nullopt);
    if (exhausted_ || stop_.stop_requested()) return std::nullopt;
    const std::optional<PairId> pair = callbacks_.next_pair();
    exhausted_ = !pair;
    if (!pair) return std::nullopt;
    second_game_ = Pairing{.pair = *pair, .side = 1};
    return Pairing{.pair = *pair, .side = 0};
  }

  void Finish(const Pairing& pairing, const GameReport& report) {
    const absl::MutexLock lock(mutex_);
    const auto other = unpaired_.find({pairing.pair, 1 - pairing.side});
    if (other == unpaired_.end()) {
      unpaired_.emplace(std::pair(pairing.pair, pairing.side), report);
      return;
    }
    PairReport pair = {.number = pairing.pair.number,
                       .games = {},
                       .player = pairing.pair.player,
                       .opponent = pairing.pair.opponent};
    pair.games[pairing.side] = report;
    pair.games[1 - pairing.side] = std::move(unpaired_.extract(other).mapped());
    if (!stop_.stop_requested()) callbacks_.on_pair(pair);
  }

 private:
  const MatchCallbacks& callbacks_;
  const std::stop_token stop_;
  absl::Mutex mutex_;
  bool exhausted_ ABSL_GUARDED_BY(mutex_) = false;
  std::optional<Pairing> second_game_ ABSL_GUARDED_BY(mutex_);
  // By pair and side. A caller may give out the same pair again.
  std::multimap<std::pair<PairId, int>, GameReport> unpaired_
      ABSL_GUARDED_BY(mutex_);
};

// The games that one thread plays at once.
class MatchThread {
 public:
  // All must outlive the thread.
  MatchThread(const Game& game, std::span<const engine::Player* const> players,
              const MatchOptions& options, std::stop_token stop);

  absl::Status Run(PairingQueue& pairings);

 private:
  // What a player has on this thread.
  struct PlayerState {
    const engine::Player* player = nullptr;
    std::unique_ptr<engine::BotGroup> group;
    std::vector<std::unique_ptr<engine::Bot>> free_bots;
    std::unique_ptr<engine::Adjudicator> adjudicator;
    std::unique_ptr<search::Expectimax> luck_judge;

    Participant TakeBot();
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
  std::vector<PlayerState> players_;
  std::vector<std::unique_ptr<GameRunner>> runners_;
  std::optional<Pairing> next_;  // It waits for the thread to empty.
};

MatchThread::MatchThread(const Game& game,
                         std::span<const engine::Player* const> players,
                         const MatchOptions& options, std::stop_token stop)
    : game_(game), options_(options), stop_(std::move(stop)) {
  // The game outlives the thread, so the pointer need not own it.
  const std::shared_ptr<const Game> shared(std::shared_ptr<void>(), &game);
  for (const engine::Player* player : players) {
    PlayerState& state = players_.emplace_back();
    state.player = player;
    state.group = player->NewBotGroup(stop_);
    if (options.players_judge) state.adjudicator = player->NewAdjudicator();
    if (const net::Network* judge = player->luck_judge();
        judge != nullptr && options.measure_luck)
      state.luck_judge = std::make_unique<search::Expectimax>(shared, *judge);
  }
}

absl::Status MatchThread::Run(PairingQueue& pairings) {
  while (!stop_.stop_requested()) {
    // One new game a round, so that the threads share a short match evenly.
    if (HasRoom()) SPAR_RETURN_IF_ERROR(StartGame(pairings));
    if (runners_.empty()) break;
    SPAR_RETURN_IF_ERROR(PlayRound());
    ReportFinished(pairings);
  }
  return absl::OkStatus();
}

Participant MatchThread::PlayerState::TakeBot() {
  if (free_bots.empty()) free_bots.push_back(group->NewBot());
  Participant participant = {player->name(), std::move(free_bots.back())};
  free_bots.pop_back();
  return participant;
}

bool MatchThread::NeedsOwnCore(const Pairing& pairing) const {
  return options_.clock ||
         players_[pairing.pair.player].player->needs_own_core() ||
         players_[pairing.pair.opponent].player->needs_own_core();
}

bool MatchThread::HasRoom() const {
  return runners_.empty() || (std::ssize(runners_) < options_.parallel_games &&
                              !NeedsOwnCore(runners_.front()->pairing()));
}

Judges MatchThread::JudgesOf(const PairId& pair) const {
  const PlayerState& one = players_[pair.player];
  const PlayerState& other = players_[pair.opponent];
  Judges judges = {.luck = (one.luck_judge ? one : other).luck_judge.get()};
  if (one.player->needs_adjudicator() || other.player->needs_adjudicator()) {
    const engine::Adjudicator* own =
        (one.adjudicator ? one : other).adjudicator.get();
    judges.count = own != nullptr ? own : options_.adjudicator;
  }
  return judges;
}

absl::Status MatchThread::StartGame(PairingQueue& pairings) {
  if (!next_) next_ = pairings.Next();
  if (!next_ || (!runners_.empty() && NeedsOwnCore(*next_)))
    return absl::OkStatus();
  const Pairing pairing = *std::exchange(next_, std::nullopt);
  runners_.push_back(std::make_unique<GameRunner>(
      game_, options_, pairing,
      std::array{players_[pairing.pair.player].TakeBot(),
                 players_[pairing.pair.opponent].TakeBot()},
      JudgesOf(pairing.pair)));
  return runners_.back()->Start();
}

absl::Status MatchThread::PlayRound() {
  std::optional<CoreBudget::Lease> lease;
  if (options_.budget != nullptr)
    lease.emplace(*options_.budget, options_.priority);
  for (const auto& runner : runners_) SPAR_RETURN_IF_ERROR(runner->Advance());
  for (const PlayerState& state : players_)
    SPAR_RETURN_IF_ERROR(state.group->Submit());
  for (const PlayerState& state : players_)
    SPAR_RETURN_IF_ERROR(state.group->Collect());
  return absl::OkStatus();
}

void MatchThread::ReportFinished(PairingQueue& pairings) {
  for (std::unique_ptr<GameRunner>& runner : runners_) {
    if (!runner->finished()) continue;
    const Pairing& pairing = runner->pairing();
    pairings.Finish(pairing, runner->report());
    players_[pairing.pair.player].free_bots.push_back(runner->ReleaseBot(0));
    players_[pairing.pair.opponent].free_bots.push_back(runner->ReleaseBot(1));
    runner.reset();
  }
  std::erase(runners_, nullptr);
}

}  // namespace

absl::Status PlayMatch(const Game& game,
                       std::span<const engine::Player* const> players,
                       const MatchOptions& options,
                       const MatchCallbacks& callbacks,
                       const std::stop_token& stop) {
  std::stop_source halt;
  const std::stop_callback relay(stop, [&] { halt.request_stop(); });
  PairingQueue pairings(callbacks, halt.get_token());
  absl::Status failure;  // Written only by the thread that causes the halt.
  const auto play = [&] {
    absl::Status status =
        MatchThread(game, players, options, halt.get_token()).Run(pairings);
    if (!status.ok() && halt.request_stop()) failure = std::move(status);
  };

  std::vector<std::jthread> threads;
  if (std::ranges::none_of(players, &engine::Player::single_bot)) {
    for (int i = 1; i < options.threads; ++i) threads.emplace_back(play);
  }
  play();
  threads.clear();
  return failure;
}

}  // namespace spar::evaluator
