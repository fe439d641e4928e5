#ifndef SPAR_CLI_MATCH_REPORT_H_
#define SPAR_CLI_MATCH_REPORT_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "evaluator/match_tally.h"
#include "rating/sprt.h"

namespace spar {

// How the match between two of the players stands.
struct Standing {
  int player = 0;  // Their places on the command line.
  int opponent = 0;
  uint64_t seed = 0;
  std::optional<Sprt> sprt;
  MatchTally tally;
  bool for_points = false;  // As in Game.

  bool decided() const {
    return sprt && Judge(*sprt, tally.pairs) != SprtVerdict::kUndecided;
  }
};

// One line: "40 games: +25 =1 -14, 63.8%, Elo +98 ± 112".
std::string FormatProgress(const Standing& standing);

// A few lines for people, or one line of JSON. Each ends in a newline.
std::string FormatStanding(const Standing& standing,
                           std::span<const std::string> names);
std::string FormatStandingJson(const Standing& standing,
                               std::span<const std::string> names);

// A table of joint ratings, strongest first, with the first player's at 0.
std::string FormatRatings(std::span<const Standing> standings,
                          std::span<const std::string> names);

}  // namespace spar

#endif  // SPAR_CLI_MATCH_REPORT_H_
