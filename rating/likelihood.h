#ifndef SPAR_RATING_LIKELIHOOD_H_
#define SPAR_RATING_LIKELIHOOD_H_

#include <vector>

#include "rating/counts.h"

namespace spar::rating {

// How well a hypothesis about the mean score can explain some counts, when it
// is given the distribution of outcomes that makes them most likely. These are
// the likelihoods of Michel Van den Bergh's generalised SPRT.
class Likelihood {
 public:
  // An outcome that has not occurred still counts as possible.
  explicit Likelihood(Counts counts);

  // Logarithms, relative to the best of all distributions, so at most 0.
  double OfScore(double score) const;
  // That the mean score exceeds a half by `t` standard deviations.
  double OfStandardScore(double t) const;

  // How often each outcome occurred, as a share of them all.
  const std::vector<double>& shares() const { return shares_; }

 private:
  double OfStandardScoreFrom(double t, double deviation) const;

  std::vector<double> scores_;
  std::vector<double> shares_;
  double total_ = 0;
};

}  // namespace spar::rating

#endif  // SPAR_RATING_LIKELIHOOD_H_
