#include "tests/rating/simulation.h"

#include <cmath>
#include <cstdlib>
#include <numbers>
#include <string>

#include "absl/strings/str_format.h"
#include "gtest/gtest.h"

namespace spar::rating {
namespace {

// The logistic curve is written out, so that the truth owes nothing to rating/.
double Logistic(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

// From the worst loss to the best win.
std::vector<double> GameChances(const ModelGame& game, double lead) {
  const size_t draw = game.stakes.size();
  const double win = Logistic(lead - game.draw_elo);
  const double loss = Logistic(-lead - game.draw_elo);
  std::vector<double> chances((2 * draw) + 1);
  chances[draw] = 1 - win - loss;
  for (size_t i = 0; i < draw; ++i) {
    chances[draw + 1 + i] = win * game.stakes[i];
    chances[draw - 1 - i] = loss * game.stakes[i];
  }
  return chances;
}

std::vector<double> PairChances(const ModelGame& game, double lead) {
  std::vector<double> chances((4 * game.stakes.size()) + 1);
  for (const double bias : {-game.bias, 0.0, game.bias}) {
    const std::vector<double> first = GameChances(game, lead + bias);
    const std::vector<double> second = GameChances(game, lead - bias);
    for (size_t i = 0; i < first.size(); ++i) {
      for (size_t j = 0; j < second.size(); ++j) {
        chances[i + j] += first[i] * second[j] / 3;
      }
    }
  }
  return chances;
}

// The mean of a power of the player's lead over a pair.
double LeadMoment(const std::vector<double>& chances, int power) {
  const auto bins = static_cast<int>(chances.size());
  double sum = 0;
  for (int i = 0; i < bins; ++i) {
    sum += chances[i] * std::pow(i - (bins / 2), power);
  }
  return sum;
}

double TrueNormalizedElo(const std::vector<double>& chances) {
  const double mean = LeadMoment(chances, 1);
  const double variance = LeadMoment(chances, 2) - (mean * mean);
  return 800 / std::numbers::ln10 * mean / std::sqrt(2 * variance);
}

}  // namespace

ModelMatch::ModelMatch(const ModelGame& game, double elo, EloModel model)
    : chances_(PairChances(game, elo)) {
  if (model == EloModel::kBayesian) return;
  double low = -3000;
  double high = 3000;
  while (high - low > 1e-6) {
    const double lead = (low + high) / 2;
    chances_ = PairChances(game, lead);
    const bool weaker =
        model == EloModel::kNormalized
            ? normalized_elo() < elo
            : 0.5 + (LeadMoment(chances_, 1) / 4) < Logistic(elo);
    (weaker ? low : high) = lead;
  }
}

std::vector<int64_t> ModelMatch::NoPairs() const {
  return std::vector<int64_t>(chances_.size());
}

void ModelMatch::PlayPair(std::vector<int64_t>& counts, Random& random) const {
  size_t bin = 0;
  for (double left = random.Uniform(); bin + 1 < chances_.size(); ++bin) {
    left -= chances_[bin];
    if (left < 0) break;
  }
  ++counts[bin];
}

std::vector<int64_t> ModelMatch::Play(int pairs, Random& random) const {
  std::vector<int64_t> counts = NoPairs();
  for (int pair = 0; pair < pairs; ++pair) PlayPair(counts, random);
  return counts;
}

double ModelMatch::normalized_elo() const {
  return TrueNormalizedElo(chances_);
}

// One pair in nine spreads twice as wide as the whole, for a kurtosis of 6.7.
double PointsLessLuck(double elo, Random& random) {
  const double width = random.Below(9) == 0 ? 2 : std::sqrt(5.0 / 8);
  return (2 * Logistic(elo)) - 1 + (kSpreadLessLuck * width * random.Normal());
}

PointSums PlayLessLuck(double elo, int pairs, Random& random) {
  PointSums points;
  while (points.pairs < pairs) points.Add(PointsLessLuck(elo, random));
  return points;
}

void ExpectRate(std::string_view what, RateRange range, int trials,
                const std::function<bool(Random&)>& trial) {
  if (const char* factor = std::getenv("SPAR_TRIALS_FACTOR")) {
    trials *= std::stoi(factor);
  }
  uint64_t seed = 0;
  for (const char letter : what) seed = DeriveSeed(seed, letter);
  Random random(seed);
  double hits = 0;
  for (int i = 0; i < trials; ++i) hits += trial(random);
  const double rate = hits / trials;
  absl::PrintF("%5.1f%% of %6d  %s\n", 100 * rate, trials, what);

  const auto slack = [&](double p) {
    return 3 * std::sqrt(p * (1 - p) / trials);
  };
  EXPECT_GE(rate, range.least - slack(range.least)) << what;
  EXPECT_LE(rate, range.most + slack(range.most)) << what;
}

}  // namespace spar::rating
