#include "tests/support/known_answers.h"

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "rating/elo.h"
#include "rating/sprt.h"
#include "tests/support/status.h"

namespace spar::rating {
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
    return LogLikelihoodRatio({.elo0 = std::stod(row[kElo0]),
                               .elo1 = std::stod(row[kElo1]),
                               .model = Must(ParseEloModel(row[kModel]))},
                              counts);
  }
  const EloEstimate estimate = EstimateElo(counts);
  const std::map<std::string, double> quantities = {
      {"score", estimate.score},
      {"elo", estimate.elo},
      {"elo_error95", kZ95 * estimate.elo_standard_error},
      {"nelo", estimate.normalized_elo},
      {"nelo_error95", kZ95 * estimate.normalized_elo_standard_error},
      {"los_percent", 100 * estimate.superiority}};
  return quantities.at(row[kQuantity]);
}

// fastchess rounds its values, and its two clean sweeps are a little off.
double ToleranceOf(const std::vector<std::string>& row) {
  if (row[kQuantity] == "score") return 0.001;
  return row[kCase] == "sprt03" || row[kCase] == "sprt10" ? 0.03 : 0.01;
}

TEST(RatingKnownAnswers, AgreesWithFastchessOnEveryValue) {
  const auto rows = KnownAnswers("match_statistics.tsv");
  EXPECT_EQ(rows.size(), 43U);
  for (const std::vector<std::string>& row : rows) {
    SCOPED_TRACE(row[kCase] + " " + row[kQuantity]);
    EXPECT_NEAR(Compute(row), std::stod(row[kExpected]), ToleranceOf(row));
    EXPECT_NEAR(Compute(row), std::stod(row[kRecomputed]), 1e-4);
  }
}

}  // namespace
}  // namespace spar::rating
