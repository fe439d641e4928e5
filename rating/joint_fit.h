#ifndef SPAR_RATING_JOINT_FIT_H_
#define SPAR_RATING_JOINT_FIT_H_

#include <numbers>
#include <span>
#include <vector>

#include "rating/laplacian.h"

namespace spar::rating {

// The games between two players, who are numbered from 0.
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

}  // namespace spar::rating

#endif  // SPAR_RATING_JOINT_FIT_H_
