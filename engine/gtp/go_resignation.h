#ifndef SPAR_ENGINE_GTP_GO_RESIGNATION_H_
#define SPAR_ENGINE_GTP_GO_RESIGNATION_H_

#include <cstddef>

#include "engine/gtp/go_game.h"
#include "games/game.h"

namespace spar::engine {

// Decides when one side gives up.
class GoResignation {
 public:
  // The chance of winning below which a move is hopeless; 0 never resigns.
  explicit GoResignation(float threshold) : threshold_(threshold) {}

  // Takes in what the game's mover expects of its move. True from the third
  // hopeless move running, but never early in the game or when it is close.
  // Giving a handicap, it waits longer and bears a larger deficit.
  bool GivesUp(const GoGame& game, const Outcome& expected);

 private:
  float threshold_;
  int hopeless_moves_ = 0;
  size_t plays_ = 0;  // Of the game, at the last call.
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_GO_RESIGNATION_H_
