#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "rating/elo.h"
#include "rating/sprt.h"

namespace spar {
namespace {

enum Column : uint8_t {
  kCase,
  kOutcomes,
  kCounts,
  kModel,
  kElo0,
  kElo1,
  kQuantity,
  kExpected,
  kRecomputed,
};

double Compute(const std::vector<std::string>& row) {
  std::vector<int64_t> counts;
  for (const auto count : absl::StrSplit(row[kCounts], ',')) {
    counts.push_back(std::stoll(std::string(count)));
  }
  if (row[kQuantity] == "llr") {
    const std::map<std::string, EloModel> models = {
        {"logistic", EloModel::kLogistic},
        {"normalized", EloModel::kNormalized},
        {"bayesian", EloModel::kBayesian}};
    return LogLikelihoodRatio({.elo0 = std::stod(row[kElo0]),
                               .elo1 = std::stod(row[kElo1]),
                               .model = models.at(row[kModel])},
                              counts);
  }
  const EloEstimate estimate = EstimateElo(counts);
  const std::map<std::string, double> quantities = {
      {"score", estimate.score},
      {"elo", estimate.elo},
      {"elo_error95", estimate.elo_error95},
      {"nelo", estimate.normalized_elo},
      {"nelo_error95", estimate.normalized_elo_error95},
      {"los_percent", 100 * estimate.superiority}};
  return quantities.at(row[kQuantity]);
}

TEST(RatingReference, AgreesWithFastchessOnEveryValue) {
  std::ifstream table("../shared/reference/stats/sprt.tsv");
  if (!table) GTEST_SKIP() << "the reference data is absent";
  std::string line;
  std::getline(table, line);
  int rows = 0;
  for (; std::getline(table, line); ++rows) {
    const std::vector<std::string> row = absl::StrSplit(line, '\t');
    EXPECT_NEAR(Compute(row), std::stod(row[kExpected]), 0.03) << line;
    EXPECT_NEAR(Compute(row), std::stod(row[kRecomputed]), 0.001) << line;
  }
  EXPECT_EQ(rows, 43);
}

}  // namespace
}  // namespace spar
