#ifndef SPAR_GAMES_DRAUGHTS_ENDGAMES_RETROGRADE_H_
#define SPAR_GAMES_DRAUGHTS_ENDGAMES_RETROGRADE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "games/draughts/endgames/table.h"

namespace spar::draughts {

using SolvedTables = std::map<Material, std::unique_ptr<Table>>;

// Solves materials by retrograde analysis. They must have the same numbers of
// pieces and of men, and each must come with its Swapped. `known` answers for
// the boards after a capture or a crowning, with either side to move.
// `advance` hears, on any thread, of how many more entries are filled.
absl::StatusOr<SolvedTables> SolveMaterials(
    const Rules& rules, std::span<const Material> materials,
    absl::FunctionRef<std::optional<Entry>(const Board&)> known, int threads,
    absl::FunctionRef<void(int64_t)> advance, const std::stop_token& stop);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_ENDGAMES_RETROGRADE_H_
