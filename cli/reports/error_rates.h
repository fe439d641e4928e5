#ifndef SPAR_CLI_REPORTS_ERROR_RATES_H_
#define SPAR_CLI_REPORTS_ERROR_RATES_H_

#include <array>
#include <string>
#include <vector>

#include "engine/analysis/review.h"
#include "games/record.h"

namespace spar::cli {

// What each backgammon player gave away, over all the games of a file.
class ErrorRates {
 public:
  void Add(const Record& record, const engine::Review& review);

  // A line for each player, and one on what was not judged. Empty if no game
  // was added.
  std::string Format() const;

 private:
  struct Account {
    std::string player;
    int decisions = 0;  // Those with more than one play.
    double loss = 0;
    std::array<int, engine::kEquityFaults.size()> faults = {};
  };

  Account& AccountOf(const std::string& player);

  std::vector<Account> accounts_;
  int doubles_ = 0;
};

// A game of backgammon, with a line for each play that is at fault.
std::string FormatMistakes(const Record& record, const engine::Review& review);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_ERROR_RATES_H_
