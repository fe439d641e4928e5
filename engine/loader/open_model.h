#ifndef SPAR_ENGINE_LOADER_OPEN_MODEL_H_
#define SPAR_ENGINE_LOADER_OPEN_MODEL_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "net/backends/select/load_network.h"
#include "net/model/model.h"

namespace spar::engine {

// A model, with the game it was trained on.
struct ModelAndGame {
  net::Model model;
  std::shared_ptr<const Game> game;
  bool shipped = false;
};

// Refuses a model whose inputs are not those that its game has now. Errors
// begin with `name`.
absl::StatusOr<ModelAndGame> PairWithGame(net::Model model,
                                          std::string_view name);

// The same for the model that a MODEL argument stands for.
absl::StatusOr<ModelAndGame> OpenModel(std::string_view argument);

// Readies a model for any game of its family, such as Go on another board.
absl::StatusOr<std::shared_ptr<const net::Network>> LoadNetworkFor(
    const net::Model& model, const Game& game,
    const net::BackendOptions& backend);

// The same, but a shipped network gives way to the one that ships for `game`.
absl::StatusOr<std::shared_ptr<const net::Network>> LoadFittestNetwork(
    const ModelAndGame& opened, const Game& game,
    const net::BackendOptions& backend);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_LOADER_OPEN_MODEL_H_
