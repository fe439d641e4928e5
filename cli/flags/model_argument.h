#ifndef SPAR_CLI_FLAGS_MODEL_ARGUMENT_H_
#define SPAR_CLI_FLAGS_MODEL_ARGUMENT_H_

// All that a subcommand with a MODEL argument needs.

#include "engine/loader/find_model.h"
#include "engine/loader/open_model.h"

namespace spar::cli {

inline constexpr const char* kModelHelp =
    "A .safetensors file, a run folder, or the game of a shipped network";

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_MODEL_ARGUMENT_H_
