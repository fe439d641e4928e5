#ifndef SPAR_SEARCH_OPENING_H_
#define SPAR_SEARCH_OPENING_H_

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "base/random.h"
#include "games/game.h"

namespace spar::search {

// As in SelfPlayConfig, but for any game's points and extra moves.
struct OpeningOptions {
  int moves = 6;
  float temperature = 1;

  float points_spread = 0;
  float lopsided_share = 0;
  float extra_moves_share = 0;
  int max_extra_moves = 3;

  float blunder_share = 0;
  float seki_share = 0;
};

// The part of a game of self-play that is neither searched nor trained on.
struct Opening {
  Odds odds = {};
  std::vector<Move> given = {};  // The first moves, if they are known.
  int length = 0;                // The rest are drawn from the bare policy,
  bool ends_in_blunder = false;  // but for the last, perhaps.
};

// Chooses the openings of one game after another.
class Openings {
 public:
  Openings(std::shared_ptr<const Game> game, const OpeningOptions& options)
      : game_(std::move(game)), options_(options) {}

  // The game can give the odds.
  Opening Next(Random& random);

  // Takes note of how the last one ended.
  void Finish(const State& end, const Odds& odds, std::vector<Move> moves);

 private:
  Odds DrawOdds(Random& random) const;

  std::shared_ptr<const Game> game_;
  OpeningOptions options_;
  Opening seki_;  // With the whole of the last game, if it ended in one.
  float sekis_allowed_ = 0;
};

// A legal move that a player would hardly consider. Half are passes, if the
// game has any.
Move DrawBlunder(const Game& game, const State& state, Random& random);

}  // namespace spar::search

#endif  // SPAR_SEARCH_OPENING_H_
