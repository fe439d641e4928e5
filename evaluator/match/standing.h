#ifndef SPAR_EVALUATOR_MATCH_STANDING_H_
#define SPAR_EVALUATOR_MATCH_STANDING_H_

#include <array>
#include <cstdint>

#include "engine/players/player.h"
#include "evaluator/match/match.h"
#include "rating/counts.h"
#include "rating/elo.h"
#include "rating/points.h"
#include "rating/sprt.h"

namespace spar::evaluator {

// A match's results so far, from the player's side.
struct MatchTally {
  rating::GameCounts games = {};
  rating::PairCounts pairs = {};
  int64_t forfeits = 0;  // By either side. They count as losses too.
  // Of each pair's points, as they fell and less luck, and the rounds in all.
  rating::PointSums raw_points = {};
  rating::PointSums points = {};
  int64_t rounds = 0;

  int64_t losses() const { return games[0]; }
  int64_t draws() const { return games[1]; }
  int64_t wins() const { return games[2]; }
  double score() const {
    if (rating::Total(games) == 0) return 0.5;
    return static_cast<double>((2 * wins()) + draws()) /
           static_cast<double>(2 * rating::Total(games));
  }

  bool luck_was_measured() const {
    return points.sum_of_squares != raw_points.sum_of_squares;
  }

  // Turns a mean over the pairs into one over the rounds.
  double PerRound(double per_pair) const {
    return rounds == 0 ? 0 : per_pair * points.pairs / rounds;
  }

  void Add(const PairReport& pair) {
    ++pairs[pair.half_points()];
    raw_points.Add(pair.points());
    points.Add(pair.points() - pair.luck());
    rounds += pair.rounds();
    for (const GameReport& game : pair.games) {
      ++games[game.half_points];
      if (game.transcript.forfeited) ++forfeits;
    }
  }
};

using ForfeitCounts = std::array<int64_t, engine::kForfeitReasonNames.size()>;

// How the match between two of a tournament's players stands.
struct Standing {
  int player = 0;  // As in PairId.
  int opponent = 1;
  MatchTally all = {};
  std::array<ForfeitCounts, 2> forfeits = {};  // The player's, and the other's.

  // The games of pairs that went just as an earlier pair did.
  int64_t repeats = 0;
  // The other pairs. Estimates and tests rest on these alone.
  MatchTally evidence = {};
  rating::PointCounts leads = {};  // Of those pairs, if they were single games.
  bool leads_overflow = false;     // A lead lay beyond their last bin.
  bool only_repeats = false;       // Its test was given up for that reason.

  void Add(const PairReport& pair, bool repeated);
  // Whether leaving out the repeats may have moved the estimates: a tenth of
  // the games are repeats, or the score is 2% higher or lower without them.
  bool RepeatsMatter() const;
};

// The sequential test that ends a match.
struct MatchTest {
  enum class On : uint8_t { kWins, kPoints };

  rating::Sprt sprt;
  On on = On::kWins;

  double Llr(const Standing& standing) const;
  rating::SprtVerdict Verdict(const Standing& standing) const;
};

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_MATCH_STANDING_H_
