#include "evaluator/match/match_hall.h"

#include <array>
#include <utility>

#include "base/status.h"

namespace spar {

MatchHall::MatchHall(const Game& game, std::span<const Player* const> players,
                     const MatchOptions& options, std::stop_token stop)
    : game_(game), options_(options), stop_(std::move(stop)) {
  // The game outlives the hall, so the pointer need not own it.
  const std::shared_ptr<const Game> shared(std::shared_ptr<void>(), &game);
  for (const Player* player : players) {
    Contestant& contestant = contestants_.emplace_back();
    contestant.player = player;
    contestant.team = player->NewTeam(stop_);
    if (options.players_judge)
      contestant.adjudicator = player->NewAdjudicator();
    if (const Network* judge = player->luck_judge();
        judge != nullptr && options.measure_luck)
      contestant.luck_judge = std::make_unique<Expectimax>(shared, *judge);
  }
}

absl::Status MatchHall::Run(FixtureList& fixtures) {
  while (!stop_.stop_requested()) {
    // One new game a round, so that the threads share a short match evenly.
    if (HasRoom()) SPAR_RETURN_IF_ERROR(StartGame(fixtures));
    if (tables_.empty()) break;
    SPAR_RETURN_IF_ERROR(PlayRound());
    ReportFinished(fixtures);
  }
  return absl::OkStatus();
}

Place MatchHall::Contestant::TakePlace() {
  if (free_seats.empty()) free_seats.push_back(team->NewSeat());
  Place place = {player->name(), std::move(free_seats.back())};
  free_seats.pop_back();
  return place;
}

bool MatchHall::NeedsOwnCore(const Fixture& fixture) const {
  return options_.clock ||
         contestants_[fixture.pair.player].player->needs_own_core() ||
         contestants_[fixture.pair.opponent].player->needs_own_core();
}

bool MatchHall::HasRoom() const {
  return tables_.empty() || (std::ssize(tables_) < options_.parallel_games &&
                             !NeedsOwnCore(tables_.front()->fixture()));
}

Judges MatchHall::JudgesOf(const PairId& pair) const {
  const Contestant& one = contestants_[pair.player];
  const Contestant& other = contestants_[pair.opponent];
  Judges judges = {.luck = (one.luck_judge ? one : other).luck_judge.get()};
  if (one.player->needs_adjudicator() || other.player->needs_adjudicator()) {
    const Adjudicator* own = (one.adjudicator ? one : other).adjudicator.get();
    judges.count = own != nullptr ? own : options_.adjudicator;
  }
  return judges;
}

absl::Status MatchHall::StartGame(FixtureList& fixtures) {
  if (!next_) next_ = fixtures.Next();
  if (!next_ || (!tables_.empty() && NeedsOwnCore(*next_)))
    return absl::OkStatus();
  const Fixture fixture = *std::exchange(next_, std::nullopt);
  tables_.push_back(std::make_unique<MatchTable>(
      game_, options_, fixture,
      std::array{contestants_[fixture.pair.player].TakePlace(),
                 contestants_[fixture.pair.opponent].TakePlace()},
      JudgesOf(fixture.pair)));
  return tables_.back()->Start();
}

absl::Status MatchHall::PlayRound() {
  std::optional<CoreBudget::Lease> lease;
  if (options_.budget != nullptr)
    lease.emplace(*options_.budget, options_.priority);
  for (const auto& table : tables_) SPAR_RETURN_IF_ERROR(table->Advance());
  for (const Contestant& contestant : contestants_)
    SPAR_RETURN_IF_ERROR(contestant.team->Submit());
  for (const Contestant& contestant : contestants_)
    SPAR_RETURN_IF_ERROR(contestant.team->Collect());
  return absl::OkStatus();
}

void MatchHall::ReportFinished(FixtureList& fixtures) {
  for (std::unique_ptr<MatchTable>& table : tables_) {
    if (!table->finished()) continue;
    const Fixture& fixture = table->fixture();
    fixtures.Finish(fixture, table->report());
    contestants_[fixture.pair.player].free_seats.push_back(table->Vacate(0));
    contestants_[fixture.pair.opponent].free_seats.push_back(table->Vacate(1));
    table.reset();
  }
  std::erase(tables_, nullptr);
}

}  // namespace spar
