#include "evaluator/match/match_worker.h"

#include <array>
#include <utility>

#include "base/status.h"

namespace spar::evaluator {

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

}  // namespace spar::evaluator
