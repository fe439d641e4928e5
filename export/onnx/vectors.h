#ifndef SPAR_EXPORT_ONNX_VECTORS_H_
#define SPAR_EXPORT_ONNX_VECTORS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "net/backends/backend.h"

namespace spar::exports {

// A position and how it came about.
struct VectorPosition {
  std::string start;  // As Game::ParsePosition reads it; empty for the usual.
  std::vector<std::string> moves;
  std::unique_ptr<State> state;
};

// Plays one game at random, and returns up to `count` of the positions that a
// network would be asked about, in their order.
std::vector<VectorPosition> SampleRandomGame(const Game& game, int count,
                                             Random& random);

// A line of JSON with the position, its inputs and the backend's outputs, as
// docs/contract.md lays it out.
absl::StatusOr<std::string> FormatVector(const Game& game,
                                         const VectorPosition& position,
                                         net::Backend& backend);

}  // namespace spar::exports

#endif  // SPAR_EXPORT_ONNX_VECTORS_H_
