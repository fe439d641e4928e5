#ifndef SPAR_LEARNER_RATINGS_ANCHOR_RATING_H_
#define SPAR_LEARNER_RATINGS_ANCHOR_RATING_H_

#include <optional>
#include <span>

#include "proto/service.pb.h"
#include "rating/points.h"

namespace spar::learner {

// A rated network's games against one anchor.
struct AnchorGames {
  v1::Standing network;
  rating::PointSums points;  // The network's.
};

// The place on the networks' scale at which the anchor would be expected to
// score as it did. Nothing if it has no games.
std::optional<v1::Standing> PlaceAnchor(std::span<const AnchorGames> games);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_RATINGS_ANCHOR_RATING_H_
