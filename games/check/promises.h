#ifndef SPAR_GAMES_CHECK_PROMISES_H_
#define SPAR_GAMES_CHECK_PROMISES_H_

#include <cstdint>
#include <stdexcept>

#include "absl/status/status.h"
#include "games/check/trail.h"
#include "games/game.h"

namespace spar {

// Thrown, in place of reading out of bounds, by a state whose rules come from
// outside Spar.
class BrokenPromise : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

// Plays one game at random, which `trail` follows, and names the first promise
// of games/game.h that it finds broken.
absl::Status CheckRandomGame(const Game& game, uint64_t seed, Trail& trail);

}  // namespace spar

#endif  // SPAR_GAMES_CHECK_PROMISES_H_
