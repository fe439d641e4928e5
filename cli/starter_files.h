#ifndef SPAR_CLI_STARTER_FILES_H_
#define SPAR_CLI_STARTER_FILES_H_

#include <string_view>

namespace spar::cli {

extern const std::string_view kGameHeader;   // include/spar/game.h
extern const std::string_view kStarterGame;  // examples/starter/starter.cc

}  // namespace spar::cli

#endif  // SPAR_CLI_STARTER_FILES_H_
