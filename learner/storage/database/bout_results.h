#ifndef SPAR_LEARNER_STORAGE_DATABASE_BOUT_RESULTS_H_
#define SPAR_LEARNER_STORAGE_DATABASE_BOUT_RESULTS_H_

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "rating/points.h"

namespace spar::learner {

// A network of the run and its opponent in rating games.
struct Matchup {
  int64_t network = 0;
  int64_t older = 0;  // The opponent's number, if it is no anchor.
  std::string anchor = {};

  auto operator<=>(const Matchup&) const = default;
};

// One bout that an evaluator has reported.
struct BoutResult {
  Matchup matchup;
  uint64_t anchor_player = 0;  // As in Caller, or 0.
  rating::PointSums points =
      {};               // The network's, without forfeits and repeats.
  int64_t repeats = 0;  // Pairs that went as an earlier one of this matchup.
  int64_t forfeits = 0;
  double seconds = 0;  // Of one core.
  std::string failure = {};
};

// The sums of a run's bouts.
struct BoutResults {
  // Of the bouts against one anchor, or against any network.
  struct Totals {
    int64_t played() const { return pairs + repeats; }

    int64_t pairs = 0;
    int64_t repeats = 0;
    int64_t forfeits = 0;
    double seconds = 0;
    std::string last_failure;  // Empty if the last bout went well.
  };

  // Ignores a bout against another player than the anchor's present one.
  void Add(const BoutResult& bout) {
    if (bout.anchor_player != PlayerOf(bout.matchup.anchor)) return;
    if (bout.points.pairs > 0) points[bout.matchup] += bout.points;
    if (bout.repeats > 0) repeats[bout.matchup] += bout.repeats;
    Totals& totals = totals_by_anchor[bout.matchup.anchor];
    totals.pairs += bout.points.pairs;
    totals.repeats += bout.repeats;
    totals.forfeits += bout.forfeits;
    totals.seconds += bout.seconds;
    totals.last_failure = bout.failure;
  }

  // An empty name stands for the networks.
  Totals TotalsAgainst(const std::string& anchor) const {
    const auto found = totals_by_anchor.find(anchor);
    return found == totals_by_anchor.end() ? Totals() : found->second;
  }

  uint64_t PlayerOf(const std::string& anchor) const {
    const auto found = anchor_players.find(anchor);
    return found == anchor_players.end() ? 0 : found->second;
  }

  std::map<std::string, uint64_t> anchor_players;
  std::map<Matchup, rating::PointSums> points;
  std::map<Matchup, int64_t> repeats;
  std::map<std::string, Totals> totals_by_anchor;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_DATABASE_BOUT_RESULTS_H_
