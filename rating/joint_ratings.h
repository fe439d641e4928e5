#ifndef SPAR_RATING_JOINT_RATINGS_H_
#define SPAR_RATING_JOINT_RATINGS_H_

#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "rating/laplacian.h"
#include "rating/points.h"

namespace spar::rating {

// All the games between two players, who are numbered from 0.
struct Encounter {
  int player = 0;
  int opponent = 0;
  double games = 0;
  double points = 0;  // The player's: 1 for a win and 0.5 for a draw.
};

inline constexpr double kEloPerLogit = 400 / std::numbers::ln10;

struct JointFit {
  // Strengths. Only differences within a group of linked players have meaning.
  std::vector<double> logits;
  // Its resistance between two players is the variance of their difference.
  Laplacian information;
  // Multiplies those variances. It is above 1 where the results stray further
  // from the fit than chance explains, as when gaps do not add up.
  double misfit = 1;
};

// The strengths that make all the encounters most likely (the Bradley-Terry
// model), with Firth's correction, which removes the bias of maximum likelihood
// and keeps sweeps finite. It adds one drawn game for each player but one, and
// shares them among the encounters by how much rests on each. A drawn game for
// every encounter would shrink a run's ratings instead.
JointFit FitWithoutBias(int players, std::span<const Encounter> encounters);

// The pairs of games between two players, who are numbered from 0.
struct HeadToHead {
  int player = 0;
  int opponent = 0;
  // The player's points per game in each pair: PointsOf(counts), or the points
  // less luck. A point a game or more is beyond the scale, as a sweep is.
  PointSums points = {};
};

struct Rating {
  double elo = 0;
  double error95 = 0;  // Half the width of the 95% interval.
};

// Elo ratings fitted to all the games of a tournament or a run. Each pairing
// counts for as much as the spread of its pairs says, so draws, biased openings
// and luck that was taken out all narrow the intervals as they should. Ratings
// are finite after a sweep, and a long chain is neither stretched nor shrunk.
//
// Nothing is known of the gap between players whom no chain of games links, and
// it is given as nullopt.
class JointRatings {
 public:
  // Two players may appear in many pairings, either way round. Pairings with no
  // pairs, and those of a player with itself, are ignored.
  JointRatings(int players, std::span<const HeadToHead> pairings);

  bool Linked(int player, int other) const;

  // Everyone's gap to the anchor, whose own is 0 with no error.
  std::vector<std::optional<Rating>> RelativeTo(int anchor) const;
  // A weighted sum of the ratings of linked players, such as the gap between
  // two groups' means. There is a weight for each player, and they sum to 0.
  Rating Contrast(std::span<const double> weights) const;

 private:
  JointFit fit_;
};

}  // namespace spar::rating

#endif  // SPAR_RATING_JOINT_RATINGS_H_
