#ifndef SPAR_EXPORT_LIBRARY_POSITION_H_
#define SPAR_EXPORT_LIBRARY_POSITION_H_

#include <memory>
#include <string>
#include <vector>

#include "export/library/include/spar.h"
#include "games/game.h"

namespace spar::exports::capi {

// How a position came about.
struct History {
  std::string start;  // As it was set.
  std::vector<Move> moves;
};

}  // namespace spar::exports::capi

struct spar_position {
  std::shared_ptr<const spar::Game> game;
  std::unique_ptr<spar::State> state;
  spar::exports::capi::History history;
};

#endif  // SPAR_EXPORT_LIBRARY_POSITION_H_
