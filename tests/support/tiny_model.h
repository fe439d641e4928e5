#ifndef SPAR_TESTS_SUPPORT_TINY_MODEL_H_
#define SPAR_TESTS_SUPPORT_TINY_MODEL_H_

#include <cstdint>
#include <string>

#include "games/registry.h"
#include "net/model/model_file.h"
#include "tests/support/status.h"

namespace spar {

// The file of the smallest untrained network for a game.
inline std::string TinyModelFile(const std::string& game, uint64_t seed) {
  Random random(seed);
  return net::SerializeModel(
      net::NewModel(game, Must(MakeGame(game))->encoding(),
                    {.blocks = 1, .channels = 16}, random));
}

}  // namespace spar

#endif  // SPAR_TESTS_SUPPORT_TINY_MODEL_H_
