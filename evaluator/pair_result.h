#ifndef SPAR_EVALUATOR_PAIR_RESULT_H_
#define SPAR_EVALUATOR_PAIR_RESULT_H_

#include "evaluator/match/match.h"
#include "games/game.h"
#include "proto/service.pb.h"

namespace spar::evaluator {

// A pair as the learner hears of it.
inline v1::PairResult PairResultOf(const Game& game, const PairReport& pair) {
  v1::PairResult result;
  result.set_pair(pair.number);
  result.set_as_first(pair.games[0].half_points - 1);
  result.set_as_second(pair.games[1].half_points - 1);
  result.set_moves(pair.games[0].transcript.moves.size() +
                   pair.games[1].transcript.moves.size());
  result.set_fingerprint(pair.fingerprint());
  if (game.for_points())
    result.set_points((pair.points() - pair.luck()) / pair.rounds());
  return result;
}

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_PAIR_RESULT_H_
