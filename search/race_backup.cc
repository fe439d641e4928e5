#include "search/race_backup.h"

#include <algorithm>

#include "search/tree.h"

namespace spar::search {

Outcome WithoutNegativeChances(Outcome outcome) {
  float total = 0;
  for (float& chance : outcome.chances)
    total += chance = std::max(chance, 0.0F);
  for (float& chance : outcome.chances) chance /= total;
  return outcome;
}

RaceBackup::RaceBackup(const Game& game)
    : rolled_(game.Start()),
      rolls_(game.max_legal_moves()),
      plays_(game.max_legal_moves()) {}

void RaceBackup::Queue(const State& state, Move roll, LeafBatch& batch) {
  luck_ = {};
  for (const Move each : state.LegalMoves(rolls_)) {
    rolled_->CopyFrom(state);
    rolled_->Play(each);
    queued_.push_back(
        {.slot = batch.AddAfter(*rolled_, rolled_->LegalMoves(plays_).front()),
         .weight = static_cast<float>(each == roll) - state.Chance(each)});
  }
}

void RaceBackup::BackUp(const LeafBatch& batch) {
  for (const auto [slot, weight] : queued_)
    AddShare(batch.outcome(slot), weight, luck_);
  queued_.clear();
}

Outcome RaceBackup::LessLuck(Outcome best) const {
  AddShare(luck_, -1, best);
  return WithoutNegativeChances(best);
}

}  // namespace spar::search
