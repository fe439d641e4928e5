#ifndef SPAR_RATING_SPRT_H_
#define SPAR_RATING_SPRT_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "rating/elo.h"

namespace spar::rating {

// The scale of a test's bounds.
enum class EloModel : uint8_t {
  // Fixes the mean score. On points, 10 Elo is 0.029 points per game.
  kLogistic,
  // Fixes the lead in standard deviations, so a test takes about as many games
  // whatever the share of draws or gammons.
  kNormalized,
  // BayesElo, which shrinks to fewer logistic Elo the more draws there are.
  kBayesian,
};

// "logistic", "normalized" or "bayesian".
std::string_view EloModelName(EloModel model);
absl::StatusOr<EloModel> ParseEloModel(std::string_view name);

// A sequential probability ratio test of "the player is elo1 stronger" against
// "it is elo0 stronger".
struct Sprt {
  double elo0 = -30;
  double elo1 = 10;
  double alpha = 0.05;  // The chance of passing a player of strength elo0.
  double beta = 0.05;   // The chance of failing a player of strength elo1.
  // After this many pairs (or games, for GameCounts) a score of 50% or more
  // passes and a lower one fails. 0 for no cap.
  int64_t max_pairs = 0;
  EloModel model = EloModel::kLogistic;
  // Also stop when the player looks far stronger than elo1 or far weaker than
  // elo0. A clean sweep then takes 8 pairs with these bounds, rather than 25.
  // It raises each error rate by at most a fifth of itself.
  bool stop_when_lopsided = true;
};

// A test is given up after so many pairs that only repeat earlier ones.
inline constexpr int64_t kMostRepeatsInARow = 100;

// Says which field is out of range. The functions below need a valid test.
absl::Status CheckSprt(const Sprt& test);

// The exact log-likelihood ratio: each hypothesis is given the distribution of
// outcomes that makes the counts most likely. 0 if nothing has been counted.
double LogLikelihoodRatio(const Sprt& test, Counts counts);

// The test fails at or below `lower`, and passes at or above `upper`.
struct SprtBounds {
  double lower;
  double upper;
};
SprtBounds BoundsOf(const Sprt& test);

enum class SprtVerdict : uint8_t { kUndecided, kPass, kFail };

// Stops at a bound or at the cap. It also stops as soon as the pairs left
// before the cap can no longer change on which side of 50% the score ends.
SprtVerdict Judge(const Sprt& test, Counts counts);

// "undecided", "pass" or "fail".
std::string_view VerdictName(SprtVerdict verdict);

}  // namespace spar::rating

#endif  // SPAR_RATING_SPRT_H_
