#ifndef SPAR_EVALUATOR_MATCH_STANDING_H_
#define SPAR_EVALUATOR_MATCH_STANDING_H_

#include <array>
#include <cstdint>

#include "engine/players/foul.h"
#include "evaluator/match/match.h"
#include "evaluator/match/match_tally.h"
#include "rating/counts.h"
#include "rating/sprt.h"

namespace spar {

using FoulCounts = std::array<int64_t, kFoulNames.size()>;

// How the match between two of a tournament's players stands.
struct Standing {
  int player = 0;  // As in PairId.
  int opponent = 1;
  MatchTally all = {};
  std::array<FoulCounts, 2> forfeits = {};  // The player's, and the other's.

  // The games of pairs that went just as an earlier pair did.
  int64_t repeats = 0;
  // The other pairs. Estimates and tests rest on these alone.
  MatchTally evidence = {};
  PointCounts leads = {};     // Of those pairs, if they were single games.
  bool only_repeats = false;  // Its test was given up for that reason.

  void Add(const PairReport& pair, bool repeated);
  // Whether leaving out the repeats may have moved the estimates: a tenth of
  // the games are repeats, or the score is 2% higher or lower without them.
  bool RepeatsMatter() const;
};

// The sequential test that ends a match.
struct MatchTest {
  enum class On : uint8_t { kWins, kPoints };

  Sprt sprt;
  On on = On::kWins;

  double Llr(const Standing& standing) const;
  SprtVerdict Verdict(const Standing& standing) const;
};

}  // namespace spar

#endif  // SPAR_EVALUATOR_MATCH_STANDING_H_
