#ifndef SPAR_RATING_POINTS_H_
#define SPAR_RATING_POINTS_H_

#include <cstdint>

#include "rating/counts.h"
#include "rating/elo.h"
#include "rating/sprt.h"

namespace spar::rating {

// Exact for one and two degrees of freedom, and within 1% from there.
double StudentQuantile975(int64_t degrees);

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

  PointSums& operator+=(const PointSums& more) {
    pairs += more.pairs;
    sum += more.sum;
    sum_of_squares += more.sum_of_squares;
    return *this;
  }

  // The same results from the opponent's side.
  PointSums Reversed() const { return {pairs, -sum, sum_of_squares}; }
  // With each pair's points multiplied by `factor`.
  PointSums Scaled(double factor) const {
    return {pairs, factor * sum, factor * factor * sum_of_squares};
  }

  double mean() const;
  // The unbiased estimate. 0 for fewer than two pairs.
  double variance() const;
  // Half the width of the 95% interval around the mean, by Student's t. With
  // fewer than two pairs it is the most that a game can be worth.
  double error95(Stopping stopping = Stopping::kInAdvance) const;
};

// Counts as points per game, where a win is 1 and a loss is -1.
PointSums PointsOf(Counts counts);

// The functions below serve points that fall in no bins, such as those less
// luck. Mind that they take points per game, which is half a pair's. They take
// their mean to be normally distributed, and Elo stands for points by
// ScoreOfPoints, so 10 Elo is 0.029 points per game.

EloEstimate EstimateElo(const PointSums& points,
                        Stopping stopping = Stopping::kInAdvance);

// 0 for fewer than 8 pairs, which say too little about the variance. With no
// draws to allow for, the bayesian model is the logistic one.
double LogLikelihoodRatio(const Sprt& test, const PointSums& points);

// Stops at a bound or at the cap, where the sign of the points decides.
SprtVerdict Judge(const Sprt& test, const PointSums& points);

}  // namespace spar::rating

#endif  // SPAR_RATING_POINTS_H_
