#ifndef SPAR_RATING_POINTS_H_
#define SPAR_RATING_POINTS_H_

#include <cstdint>

#include "rating/sprt.h"

namespace spar {

// A player's points per game in each pair of games, where games are played for
// points and so have more results than a win and a loss.
struct PointSums {
  int64_t pairs = 0;
  double sum = 0;
  double sum_of_squares = 0;

  void Add(double points) {
    ++pairs;
    sum += points;
    sum_of_squares += points * points;
  }

  double mean() const;
  // Half the width of the 95% interval around the mean, by Student's t. With
  // fewer than two pairs it is the most that a game can be worth.
  double error95() const;
};

// The share of the games that would give these points if each were for one.
inline double ScoreOfPoints(double points) { return (1 + points) / 2; }

// The test on points, which it takes to be normally distributed. Elo stands for
// points by ScoreOfPoints, so 10 Elo is 0.029 points per game.
SprtVerdict Judge(const Sprt& test, const PointSums& points);

}  // namespace spar

#endif  // SPAR_RATING_POINTS_H_
