#ifndef SPAR_GAMES_GO_RECORDS_SGF_HANDICAP_H_
#define SPAR_GAMES_GO_RECORDS_SGF_HANDICAP_H_

#include "games/go/records/sgf_reader.h"  // IWYU pragma: export

#endif  // SPAR_GAMES_GO_RECORDS_SGF_HANDICAP_H_
