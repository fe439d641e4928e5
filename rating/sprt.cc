#include "rating/sprt.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "absl/strings/str_cat.h"

// The likelihoods are those of Michel Van den Bergh's generalised SPRT.

namespace spar {
namespace {

using Values = std::vector<double>;  // One for each outcome.

constexpr double kMaxElo = 1000;
// An outcome that has not occurred still counts as possible.
constexpr double kLeastCount = 1e-3;

double Sum(const Values& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double Expectation(const Values& chances, const Values& values) {
  return std::inner_product(chances.begin(), chances.end(), values.begin(),
                            0.0);
}

// Applies `function` to each outcome's score, from 0 to 1.
Values OverScores(size_t outcomes, auto function) {
  Values values(outcomes);
  for (size_t i = 0; i < outcomes; ++i) {
    values[i] =
        function(static_cast<double>(i) / static_cast<double>(outcomes - 1));
  }
  return values;
}

// Of the distributions under which `excess` has mean 0, the one that makes the
// observed frequencies most likely. It is observed / (1 + x * excess), for a
// Lagrange multiplier x that bisection finds.
Values Constrain(const Values& observed, const Values& excess) {
  const auto [least, most] = std::ranges::minmax(excess);
  if (least >= 0 || most <= 0) return observed;
  double low = -1 / most;
  double high = -1 / least;
  Values chances(observed.size());
  for (int round = 0; round < 60; ++round) {
    const double x = (low + high) / 2;
    for (size_t i = 0; i < chances.size(); ++i) {
      chances[i] = observed[i] / std::max(1 + (x * excess[i]), 1e-300);
    }
    (Expectation(chances, excess) > 0 ? low : high) = x;
  }
  return chances;
}

Values WithMean(const Values& observed, double mean) {
  return Constrain(observed, OverScores(observed.size(),
                                        [&](double x) { return x - mean; }));
}

// The mean is to exceed a half by `t` standard deviations. That constraint is
// not linear, so it is linearised around each solution in turn.
Values WithStandardScore(const Values& observed, double t) {
  const size_t outcomes = observed.size();
  Values chances(outcomes, 1 / static_cast<double>(outcomes));
  for (int round = 0; round < 20; ++round) {
    const double mean =
        Expectation(chances, OverScores(outcomes, [](double x) { return x; }));
    const auto square = [&](double x) { return (x - mean) * (x - mean); };
    const double variance = Expectation(chances, OverScores(outcomes, square));
    const auto excess = [&](double x) {
      return x - 0.5 -
             (t * std::sqrt(variance) * (1 + (square(x) / variance)) / 2);
    };
    chances = Constrain(observed, OverScores(outcomes, excess));
  }
  return chances;
}

double ScoreOfBayesElo(const Values& observed, double elo) {
  const double draw_elo =
      -(EloOfScore(observed.back()) + EloOfScore(observed.front())) / 2;
  return (1 + ScoreOfElo(elo - draw_elo) - ScoreOfElo(-elo - draw_elo)) / 2;
}

Values MostLikely(const Values& observed, EloModel model, double elo,
                  int games_per_outcome) {
  if (model == EloModel::kNormalized) {
    return WithStandardScore(
        observed, elo * std::sqrt(games_per_outcome) / kNormalizedEloScale);
  }
  return WithMean(observed, model == EloModel::kBayesian
                                ? ScoreOfBayesElo(observed, elo)
                                : ScoreOfElo(elo));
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
  const int64_t even = GamesPerOutcome(counts);  // The index of a drawn one.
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
  Values observed;
  for (const int64_t count : counts) {
    observed.push_back(std::max(static_cast<double>(count), kLeastCount));
  }
  const double total = Sum(observed);
  for (double& share : observed) share /= total;

  const int games = GamesPerOutcome(counts);
  const Values null = MostLikely(observed, test.model, test.elo0, games);
  const Values alternative = MostLikely(observed, test.model, test.elo1, games);
  double ratio = 0;
  for (size_t i = 0; i < observed.size(); ++i) {
    ratio += total * observed[i] * std::log(alternative[i] / null[i]);
  }
  return ratio;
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

std::string_view VerdictName(SprtVerdict verdict) {
  if (verdict == SprtVerdict::kUndecided) return "undecided";
  return verdict == SprtVerdict::kPass ? "pass" : "fail";
}

}  // namespace spar
