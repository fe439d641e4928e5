#include "engine/loader/open_model.h"

#include <utility>

#include "base/status.h"
#include "engine/loader/find_model.h"
#include "games/registry.h"
#include "net/model/adapt.h"

namespace spar::engine {

absl::StatusOr<ModelAndGame> PairWithGame(net::Model model,
                                          std::string_view name) {
  const auto game = MakeGame(model.game);
  if (!game.ok()) return BadInput(name, ": ", game.status().message());
  if ((*game)->encoding() != model.encoding) {
    return BadInput(name, ": its inputs (feature version ",
                    model.encoding.version,
                    ") are not those that this release has for ", model.game);
  }
  return ModelAndGame{std::move(model), *game};
}

absl::StatusOr<ModelAndGame> OpenModel(std::string_view argument) {
  SPAR_ASSIGN_OR_RETURN(net::Model model, LoadModelArgument(argument));
  SPAR_ASSIGN_OR_RETURN(ModelAndGame opened,
                        PairWithGame(std::move(model), argument));
  opened.shipped = NamesShippedModel(argument);
  return opened;
}

absl::StatusOr<std::shared_ptr<const net::Network>> LoadNetworkFor(
    const net::Model& model, const Game& game,
    const net::BackendOptions& backend) {
  return net::LoadNetwork(
      net::AdaptModel(model, game.encoding(), game.points_input()),
      game.encoding(), backend);
}

absl::StatusOr<std::shared_ptr<const net::Network>> LoadFittestNetwork(
    const ModelAndGame& opened, const Game& game,
    const net::BackendOptions& backend) {
  if (!opened.shipped || game.encoding() == opened.model.encoding)
    return LoadNetworkFor(opened.model, game, backend);
  SPAR_ASSIGN_OR_RETURN(const net::Model model, LoadShippedModel(game));
  return LoadNetworkFor(model, game, backend);
}

}  // namespace spar::engine
