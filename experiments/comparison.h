#ifndef SPAR_EXPERIMENTS_COMPARISON_H_
#define SPAR_EXPERIMENTS_COMPARISON_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "experiments/matchmaker.h"
#include "experiments/result_log.h"
#include "experiments/run_groups.h"
#include "rating/joint_ratings.h"

namespace spar::experiments {

// A group of runs at one budget. Elo is 0 where the reference ends.
struct CurvePoint {
  double compute = 0;
  double elo = 0;              // The mean over its runs,
  std::vector<double> by_run;  // and each one's.
  // Over the reference at this budget, and over its own point before. The
  // intervals allow for the spread between seeds, where there are several.
  std::optional<rating::Rating> gap;
  std::optional<rating::Rating> gain;
};

struct Curve {
  std::string name;
  std::vector<Path> runs;
  std::vector<CurvePoint> points;  // One or more, by rising compute.
  // The reference's compute over its own, to reach the lower of their last
  // ratings. Nothing if their last gap may be chance, or they never overlap.
  std::optional<double> compute_factor;
};

struct AnchorRating {
  std::string name;
  rating::Rating gap;  // Over the reference's end.
};

struct Comparison {
  std::string game;
  Measure measure = Measure::kFlops;
  int64_t games = 0;          // That it rests on.
  std::vector<Curve> curves;  // The first is the reference.
  std::vector<AnchorRating> anchors;
  std::vector<Path> unfinished;  // As in RunGroups.
};

// As "2.5e+13", "4200" or "7.5".
std::string FormatCompute(double compute);

// Fits one scale to the results, which must link all the players.
Comparison Compare(const RunGroups& runs,
                   std::span<const ComparedAnchor> anchors,
                   const ResultLog& results);

}  // namespace spar::experiments

#endif  // SPAR_EXPERIMENTS_COMPARISON_H_
