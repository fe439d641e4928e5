#ifndef SPAR_TESTS_RATING_SIMULATION_H_
#define SPAR_TESTS_RATING_SIMULATION_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "rating/points.h"
#include "rating/sprt.h"

namespace spar::rating {

// A game in which only the chances of each result are modelled.
struct ModelGame {
  std::string_view name;
  double draw_elo = 0;  // As in BayesElo.
  // A third of the openings (or dice) favour one side by this many Elo, and a
  // third the other. Both games of a pair have the same.
  double bias = 0;
  std::vector<double> stakes = {1};  // Of the wins, those worth 1, 2, 3 points.
};

inline const ModelGame kDecisiveGame = {.name = "decisive", .bias = 100};
inline const ModelGame kDrawishGame = {
    .name = "drawish", .draw_elo = 300, .bias = 250};
inline const ModelGame kGammonGame = {
    .name = "gammons", .bias = 150, .stakes = {0.73, 0.26, 0.01}};

// Two players at such a game, one of them stronger by a known amount.
class ModelMatch {
 public:
  ModelMatch(const ModelGame& game, double elo,
             EloModel model = EloModel::kLogistic);

  std::vector<int64_t> NoPairs() const;
  void PlayPair(std::vector<int64_t>& counts, Random& random) const;
  std::vector<int64_t> Play(int pairs, Random& random) const;

  double normalized_elo() const;

 private:
  std::vector<double> chances_;  // Of each bin of pairs.
};

// Backgammon's points per game less luck: a narrow spread with heavy tails.
inline constexpr double kSpreadLessLuck = 0.2;
double PointsLessLuck(double elo, Random& random);
PointSums PlayLessLuck(double elo, int pairs, Random& random);

struct RateRange {
  double least = 0;
  double most = 1;
};

// Prints how often a trial comes out true, and expects that to be in the range,
// give or take three standard deviations of the binomial. The environment
// variable SPAR_TRIALS_FACTOR multiplies the number of trials.
void ExpectRate(std::string_view what, RateRange range, int trials,
                const std::function<bool(Random&)>& trial);

}  // namespace spar::rating

#endif  // SPAR_TESTS_RATING_SIMULATION_H_
