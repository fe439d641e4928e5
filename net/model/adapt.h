#ifndef SPAR_NET_MODEL_ADAPT_H_
#define SPAR_NET_MODEL_ADAPT_H_

#include <optional>

#include "base/encoding.h"
#include "net/model/model.h"

namespace spar::net {

// The model's weights, made fit for a related game. Its encoding keeps its own
// height and width, and a model that fits already is unchanged.
//
// Global inputs that the model lacks get weights of zero, and those that the
// game lacks are taken to be zero.
//
// A network trained on one size cannot tell what its pooling should make of
// another, so it goes on pooling as on its own. It sees a board as shares of
// the whole, so the score and the global `points_input` are scaled by area.
Model AdaptModel(Model model, const Encoding& board,
                 std::optional<int> points_input = std::nullopt);

// The part of that which holds for all other sizes at once. It leaves weights
// of zero for the terms of pooling that depend on the size. `model` must have a
// board, and on that its outputs stay the same.
void PoolAsOnOwnBoard(Model& model);

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_ADAPT_H_
