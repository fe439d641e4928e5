#ifndef SPAR_ACTOR_RECORD_H_
#define SPAR_ACTOR_RECORD_H_

#include "games/game.h"
#include "proto/record.pb.h"
#include "search/self_play.h"

namespace spar {

// A finished game as the learner wants it, but for its ID and its model.
v1::GameRecord RecordOf(const Game& game, const PlayedGame& played);

}  // namespace spar

#endif  // SPAR_ACTOR_RECORD_H_
