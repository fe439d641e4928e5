#ifndef SPAR_CLI_FLAGS_POSITION_ARGUMENT_H_
#define SPAR_CLI_FLAGS_POSITION_ARGUMENT_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "games/game.h"

namespace spar::cli {

using PositionUser =
    absl::FunctionRef<absl::Status(const State& state, std::string_view text)>;

// Hands `use` the position of a --position argument, or for "-" that of each
// line of standard input. It stops at the first error, so that answers and
// lines never fall out of step.
absl::Status ForEachPosition(const Game& game, std::string_view argument,
                             PositionUser use);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_POSITION_ARGUMENT_H_
