#ifndef SPAR_GAMES_GO_HANDICAP_H_
#define SPAR_GAMES_GO_HANDICAP_H_

#include "games/go/rules.h"  // IWYU pragma: export

#endif  // SPAR_GAMES_GO_HANDICAP_H_
