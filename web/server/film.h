#ifndef SPAR_WEB_SERVER_FILM_H_
#define SPAR_WEB_SERVER_FILM_H_

#include "web/server/run_games.h"

namespace spar::web {

// A game position by position, with what its search thought of each where that
// was stored. As a Film of web/page/types.d.ts.
Json FilmOf(const RunGame& game);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_FILM_H_
