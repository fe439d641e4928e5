#include "rating/likelihood.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"

namespace spar::rating {
namespace {

// Of two outcomes, the mean fixes the whole distribution.
TEST(Likelihood, WinsAndLossesAreBinomial) {
  const Likelihood likelihood(GameCounts{30, 0, 70});
  const double binomial =
      (30 * std::log(0.4 / 0.3)) + (70 * std::log(0.6 / 0.7));
  EXPECT_NEAR(likelihood.OfScore(0.6), binomial, 1e-3);
  EXPECT_NEAR(likelihood.OfStandardScore(0.1 / std::sqrt(0.24)), binomial,
              1e-3);
}

RC_GTEST_PROP(Likelihood, NoDistributionExplainsTheCountsBetter, ()) {
  std::vector<int64_t> counts(*rc::gen::element(3, 5, 13));
  for (int64_t& count : counts) count = *rc::gen::element(0, 0, 0, 1, 4, 30);
  const Likelihood likelihood(counts);

  std::vector<double> chances;
  chances.reserve(counts.size());
  for (const int64_t count : counts) {
    chances.push_back(count == 0 ? *rc::gen::element(1e-3, 1e-3, 1e-3, 2.0)
                                 : count * *rc::gen::element(0.7, 1.0, 1.4));
  }
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  double mean = 0;
  double squares = 0;
  double rival = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    const double chance = chances[i] / total;
    mean += chance * ScoreOfBin(counts, i);
    squares += chance * std::pow(ScoreOfBin(counts, i), 2);
    rival += std::max<double>(counts[i], 1e-3) *
             std::log(chance / likelihood.shares()[i]);
  }
  const double t = (mean - 0.5) / std::sqrt(squares - (mean * mean));
  RC_PRE(std::abs(t) < 5);  // No test has bounds beyond this.
  for (const double best :
       {likelihood.OfScore(mean), likelihood.OfStandardScore(t)}) {
    RC_ASSERT(best >= rival - 1e-4);
    RC_ASSERT(best <= 1e-9);
  }
}

}  // namespace
}  // namespace spar::rating
