#ifndef SPAR_CLI_MODEL_ARGUMENT_H_
#define SPAR_CLI_MODEL_ARGUMENT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "net/model.h"

namespace spar {

inline constexpr const char* kModelHelp =
    "A .safetensors file, a run folder, or the game of a shipped network";

// The file that a MODEL argument stands for: the file itself, a run folder's
// best network, or the network that ships for a game.
absl::StatusOr<Path> FindModel(std::string_view argument);

// The model in that file. A shipped network comes as one for the game that was
// named, such as "go19,komi=6.5".
absl::StatusOr<Model> LoadModelArgument(std::string_view argument);

}  // namespace spar

#endif  // SPAR_CLI_MODEL_ARGUMENT_H_
