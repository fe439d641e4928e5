#ifndef SPAR_EVALUATOR_MATCH_MATCH_TALLY_H_
#define SPAR_EVALUATOR_MATCH_MATCH_TALLY_H_

#include <cstdint>

#include "evaluator/match/match.h"
#include "rating/elo.h"
#include "rating/points.h"

namespace spar {

// A match's results so far, from the player's side.
struct MatchTally {
  GameCounts games = {};
  PairCounts pairs = {};
  int64_t forfeits = 0;  // By either side. They count as losses too.
  // Of each pair's points, as they fell and less luck, and the rounds in all.
  PointSums raw_points = {};
  PointSums points = {};
  int64_t rounds = 0;

  int64_t losses() const { return games[0]; }
  int64_t draws() const { return games[1]; }
  int64_t wins() const { return games[2]; }
  double score() const {
    if (Total(games) == 0) return 0.5;
    return static_cast<double>((2 * wins()) + draws()) /
           static_cast<double>(2 * Total(games));
  }

  bool luck_was_measured() const {
    return points.sum_of_squares != raw_points.sum_of_squares;
  }

  // Turns a mean over the pairs into one over the rounds.
  double PerRound(double per_pair) const {
    return rounds == 0 ? 0 : per_pair * points.pairs / rounds;
  }

  void Add(const PairReport& pair) {
    ++pairs[pair.half_points()];
    raw_points.Add(pair.points());
    points.Add(pair.points() - pair.luck());
    rounds += pair.rounds();
    for (const GameReport& game : pair.games) {
      ++games[game.half_points];
      if (game.transcript.forfeited) ++forfeits;
    }
  }
};

}  // namespace spar

#endif  // SPAR_EVALUATOR_MATCH_MATCH_TALLY_H_
