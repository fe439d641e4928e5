#ifndef SPAR_CLI_FLAGS_OPENINGS_ARGUMENT_H_
#define SPAR_CLI_FLAGS_OPENINGS_ARGUMENT_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "evaluator/match/match.h"
#include "games/game.h"

namespace spar {

// The games of a record file, each as an opening of `game`. If any cannot be
// one, all such are reported on standard error and the file is refused.
absl::StatusOr<std::vector<Opening>> ReadOpenings(
    const std::string& file, const std::shared_ptr<const Game>& game);

}  // namespace spar

#endif  // SPAR_CLI_FLAGS_OPENINGS_ARGUMENT_H_
