#include "engine/analysis/ownership.h"

#include "base/status_macros.h"
#include "search/leaf_batch.h"

namespace spar {

absl::StatusOr<std::vector<float>> OwnershipOf(
    const std::shared_ptr<const Game>& game, const State& state,
    const Network& network) {
  LeafBatch batch(game, network);
  batch.WantOwnership();
  std::vector<int> slots(game->symmetries().size());
  for (size_t symmetry = 0; symmetry < slots.size(); ++symmetry)
    slots[symmetry] = batch.Add(state, symmetry);
  SPAR_RETURN_IF_ERROR(batch.Evaluate());
  std::vector<float> owners(game->encoding().points());
  for (const int slot : slots) {
    for (size_t point = 0; point < owners.size(); ++point)
      owners[point] += batch.ownership(slot, point) / slots.size();
  }
  return owners;
}

}  // namespace spar
