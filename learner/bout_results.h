#ifndef SPAR_LEARNER_BOUT_RESULTS_H_
#define SPAR_LEARNER_BOUT_RESULTS_H_

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "rating/points.h"

namespace spar {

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
  PointSums points = {};  // The network's, in the pairs without a forfeit.
  int64_t forfeits = 0;
  double seconds = 0;  // Of one core.
  std::string failure = {};
};

// The sums of a run's bouts.
struct BoutResults {
  // Of the bouts against one anchor, or against any network.
  struct Account {
    int64_t pairs = 0;
    int64_t forfeits = 0;
    double seconds = 0;
    std::string last_failure;  // Empty if the last bout went well.
  };

  void Add(const BoutResult& bout) {
    if (bout.points.pairs > 0) points[bout.matchup] += bout.points;
    Account& account = accounts[bout.matchup.anchor];
    account.pairs += bout.points.pairs;
    account.forfeits += bout.forfeits;
    account.seconds += bout.seconds;
    account.last_failure = bout.failure;
  }

  // An empty name stands for the networks.
  Account AccountOf(const std::string& anchor) const {
    const auto found = accounts.find(anchor);
    return found == accounts.end() ? Account() : found->second;
  }

  std::map<Matchup, PointSums> points;
  std::map<std::string, Account> accounts;
};

}  // namespace spar

#endif  // SPAR_LEARNER_BOUT_RESULTS_H_
