#ifndef SPAR_ENGINE_LOADER_FIND_MODEL_H_
#define SPAR_ENGINE_LOADER_FIND_MODEL_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "games/game.h"
#include "net/model/model.h"

namespace spar::engine {

// The file that a MODEL argument stands for: the file itself, a run folder's
// best network, or the network that ships for a game.
absl::StatusOr<Path> FindModel(std::string_view argument);

// Whether that file is a shipped network's.
bool NamesShippedModel(std::string_view argument);

// The network that ships for a game or its nearest relative, made one for that
// game. NotFound if none is installed.
absl::StatusOr<net::Model> LoadShippedModel(const Game& game);

// The model that a MODEL argument stands for.
absl::StatusOr<net::Model> LoadModelArgument(std::string_view argument);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_LOADER_FIND_MODEL_H_
