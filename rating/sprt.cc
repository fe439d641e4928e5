#include "rating/sprt.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "rating/likelihood.h"

namespace spar::rating {
namespace {

constexpr double kMaxElo = 1000;

// BayesElo's measure of how common draws are. Pairs do not tell two draws from
// a win and a loss, so there it comes from the double wins and double losses.
double DrawElo(Counts counts, const std::vector<double>& shares) {
  double wins = 0;
  double losses = 0;
  for (size_t i = 0; i < shares.size(); ++i) {
    if (PointsOfBin(counts, i) >= 1) wins += shares[i];
    if (PointsOfBin(counts, i) <= -1) losses += shares[i];
  }
  const auto elo = [&](double share) {
    return EloOfScore(std::pow(share, 1.0 / GamesPerOutcome(counts)));
  };
  return std::max(0.0, -(elo(wins) + elo(losses)) / 2);
}

double LogLikelihood(Counts counts, EloModel model, double elo) {
  const Likelihood likelihood(counts);
  if (model == EloModel::kLogistic) return likelihood.OfScore(ScoreOfElo(elo));
  if (model == EloModel::kNormalized) {
    return likelihood.OfStandardScore(elo * std::sqrt(GamesPerOutcome(counts)) /
                                      kNormalizedEloScale);
  }
  const double draw_elo = DrawElo(counts, likelihood.shares());
  return likelihood.OfScore(
      ScoreOfPoints(ScoreOfElo(elo - draw_elo) - ScoreOfElo(-elo - draw_elo)));
}

// Tests each hypothesis against one far beyond the other. If a hypothesis is
// true, such a ratio ever reaches k with a chance of at most 1 / k.
SprtVerdict LopsidedVerdict(const Sprt& test, Counts counts) {
  constexpr double kFarElo = 250;
  constexpr double kErrorShare = 0.2;
  Sprt above = test;
  above.elo1 += kFarElo;
  if (LogLikelihoodRatio(above, counts) >= -std::log(kErrorShare * test.alpha))
    return SprtVerdict::kPass;
  Sprt below = test;
  below.elo0 -= kFarElo;
  if (LogLikelihoodRatio(below, counts) <= std::log(kErrorShare * test.beta))
    return SprtVerdict::kFail;
  return SprtVerdict::kUndecided;
}

// The verdict at the cap, if the outcomes still to come cannot change it.
SprtVerdict VerdictAtCap(int64_t cap, Counts counts) {
  const int64_t even = std::ssize(counts) / 2;  // The index of a drawn one.
  int64_t lead = 0;
  for (int64_t i = 0; i < std::ssize(counts); ++i) {
    lead += (i - even) * counts[i];
  }
  const int64_t swing = even * std::max<int64_t>(0, cap - Total(counts));
  if (lead - swing >= 0) return SprtVerdict::kPass;
  return lead + swing < 0 ? SprtVerdict::kFail : SprtVerdict::kUndecided;
}

}  // namespace

absl::Status CheckSprt(const Sprt& test) {
  const auto is_elo = [](double elo) { return std::abs(elo) <= kMaxElo; };
  const auto is_rate = [](double rate) { return rate > 0 && rate < 0.5; };
  if (!is_elo(test.elo0) || !is_elo(test.elo1) || test.elo0 >= test.elo1) {
    return absl::InvalidArgumentError(
        absl::StrCat("elo0 is ", test.elo0, " and elo1 is ", test.elo1,
                     ", but elo0 must be less than elo1, and both from -",
                     kMaxElo, " to ", kMaxElo));
  }
  if (!is_rate(test.alpha) || !is_rate(test.beta)) {
    return absl::InvalidArgumentError(
        absl::StrCat("alpha is ", test.alpha, " and beta is ", test.beta,
                     ", but both must be between 0 and 0.5"));
  }
  if (test.max_pairs < 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "max_pairs is ", test.max_pairs, ", but must not be negative"));
  }
  return absl::OkStatus();
}

double LogLikelihoodRatio(const Sprt& test, Counts counts) {
  if (Total(counts) == 0) return 0;
  return LogLikelihood(counts, test.model, test.elo1) -
         LogLikelihood(counts, test.model, test.elo0);
}

SprtBounds BoundsOf(const Sprt& test) {
  return {.lower = std::log(test.beta / (1 - test.alpha)),
          .upper = std::log((1 - test.beta) / test.alpha)};
}

SprtVerdict Judge(const Sprt& test, Counts counts) {
  const double ratio = LogLikelihoodRatio(test, counts);
  const SprtBounds bounds = BoundsOf(test);
  if (ratio >= bounds.upper) return SprtVerdict::kPass;
  if (ratio <= bounds.lower) return SprtVerdict::kFail;
  if (test.stop_when_lopsided) {
    const SprtVerdict verdict = LopsidedVerdict(test, counts);
    if (verdict != SprtVerdict::kUndecided) return verdict;
  }
  return test.max_pairs > 0 ? VerdictAtCap(test.max_pairs, counts)
                            : SprtVerdict::kUndecided;
}

absl::StatusOr<EloModel> ParseEloModel(std::string_view name) {
  for (const EloModel model :
       {EloModel::kLogistic, EloModel::kNormalized, EloModel::kBayesian}) {
    if (name == EloModelName(model)) return model;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the Elo model is \"", name,
                   "\", but must be logistic, normalized or bayesian"));
}

std::string_view EloModelName(EloModel model) {
  if (model == EloModel::kLogistic) return "logistic";
  return model == EloModel::kNormalized ? "normalized" : "bayesian";
}

std::string_view VerdictName(SprtVerdict verdict) {
  if (verdict == SprtVerdict::kUndecided) return "undecided";
  return verdict == SprtVerdict::kPass ? "pass" : "fail";
}

}  // namespace spar::rating
