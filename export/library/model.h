#ifndef SPAR_EXPORT_LIBRARY_MODEL_H_
#define SPAR_EXPORT_LIBRARY_MODEL_H_

#include <memory>
#include <string>

#include "export/library/include/spar.h"
#include "games/game.h"
#include "net/backends/backend.h"

struct spar_model {
  std::shared_ptr<const spar::Game> game;
  std::shared_ptr<const spar::net::Network> network;
  std::string game_name;
  std::string origin;
  std::string backend;
  std::string precision;
  spar_info info;  // Points into the strings.
};

#endif  // SPAR_EXPORT_LIBRARY_MODEL_H_
