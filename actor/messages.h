#ifndef SPAR_ACTOR_MESSAGES_H_
#define SPAR_ACTOR_MESSAGES_H_

#include "games/game.h"
#include "proto/config.pb.h"
#include "proto/record.pb.h"
#include "search/self_play.h"

namespace spar::actor {

inline search::SelfPlayOptions OptionsOf(const v1::SelfPlayConfig& config) {
  return {
      .parallel_games = config.parallel_games(),
      .simulations = config.simulations(),
      .considered_moves = config.considered_moves(),
      .value_scale = config.value_scale(),
      .cheap_share = config.cheap_share(),
      .cheap_simulations = config.cheap_simulations(),
      .decided_value = config.decided_value(),
      .decided_share = config.decided_share(),
      .opening_moves = config.opening_moves(),
      .opening_temperature = config.opening_temperature(),
      .odds = {.points_spread = config.komi_spread(),
               .moves_share = config.handicap_share(),
               .max_moves = config.max_handicap() - 1},
  };
}

// A finished game as the learner wants it, but for its ID and its model.
v1::GameRecord RecordOf(const Game& game, const search::PlayedGame& played);

}  // namespace spar::actor

#endif  // SPAR_ACTOR_MESSAGES_H_
