#ifndef SPAR_LEARNER_RATINGS_RUN_RATINGS_H_
#define SPAR_LEARNER_RATINGS_RUN_RATINGS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "learner/storage/database/bout_results.h"
#include "learner/storage/database/candidate.h"
#include "proto/service.pb.h"
#include "rating/joint_ratings.h"

namespace spar::learner {

// One scale for a run's networks, fitted jointly to their rating games.
//
// The gate's games stay out of the fit: a promoted candidate has had more than
// its share of luck, and along a chain of them that adds up. They only give a
// provisional rating to a network that is waiting for games of its own.
//
// Anchors are placed on the scale, and do not move it. A player of another kind
// tells networks apart less well than they do, and would pull them together.
class RunRatings {
 public:
  RunRatings(std::vector<Candidate> candidates, BoutResults results);

  std::span<const Candidate> candidates() const { return candidates_; }
  int networks() const { return std::ssize(candidates_); }
  const BoutResults& results() const { return results_; }

  // Whether a chain of rating games joins the two.
  bool Linked(int network, int other) const {
    return fit_.Linked(network, other);
  }

  // The last promoted network that has a standing, or 0.
  int rated_best() const { return rated_best_; }
  const std::optional<v1::Standing>& StandingOf(int network) const {
    return standings_[network];
  }
  // The place on the networks' scale at which the anchor would be expected to
  // score as it did. Nothing if it has no games.
  std::optional<v1::Standing> StandingOfAnchor(const std::string& name) const;

  // Its best network and its halfway one, with no gain yet. Nothing if the run
  // has no network from about halfway.
  std::optional<v1::Trend> NetworksOfTrend() const;
  // The same with the gain, once games link the two.
  std::optional<v1::Trend> Trend() const;

 private:
  std::vector<Candidate> candidates_;
  BoutResults results_;
  std::vector<rating::HeadToHead> pairings_;
  rating::JointRatings fit_;
  int rated_best_ = 0;
  std::vector<std::optional<v1::Standing>> standings_;
};

// Whether a network is a point of the run's curve, and so goes on being played.
// The first eight are, and then four more each time that the number doubles.
// Results have no say in it, so they cannot bias the curve.
bool IsCurvePoint(int64_t number);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_RATINGS_RUN_RATINGS_H_
