#ifndef SPAR_EXPORT_ONNX_ONNX_H_
#define SPAR_EXPORT_ONNX_ONNX_H_

#include "absl/status/status.h"
#include "base/files.h"
#include "games/game.h"
#include "net/model/model.h"

namespace spar::exports {

// Writes a network as an ONNX model with the inputs and outputs of
// docs/contract.md. `game` must have the model's encoding. Where the game has
// any board size, so has the file, which adapts to it as AdaptModel would.
absl::Status ExportOnnx(net::Model model, const Game& game, const Path& path);

}  // namespace spar::exports

#endif  // SPAR_EXPORT_ONNX_ONNX_H_
