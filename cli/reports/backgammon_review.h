#ifndef SPAR_CLI_REPORTS_BACKGAMMON_REVIEW_H_
#define SPAR_CLI_REPORTS_BACKGAMMON_REVIEW_H_

#include <array>
#include <string>
#include <vector>

#include "engine/analysis/review.h"
#include "games/record.h"

// What `spar analyse` writes about games of backgammon.

namespace spar::cli {

// A game, with a line for each decision that is at fault, and the score.
std::string FormatMistakes(const Record& record, const engine::Review& review);

// What each player gave away, and what the dice gave, over all the games of a
// file.
class ErrorRates {
 public:
  void Add(const Record& record, const engine::Review& review);

  // A few lines for each player. Empty if no game was added.
  std::string Format() const;

 private:
  struct Losses {
    int decisions = 0;
    double total = 0;

    double millipoints_each() const;
  };

  struct Account {
    std::string player;
    Losses plays = {};
    Losses cube = {};
    std::array<int, engine::kEquityFaults.size()> faults = {};
    int rolls = 0;
    double luck = 0;
  };

  Account& AccountOf(const std::string& player);

  std::vector<Account> accounts_;
  std::string cubeless_game_;  // The name of one, if any was.
};

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_BACKGAMMON_REVIEW_H_
