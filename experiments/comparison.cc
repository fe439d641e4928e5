#include "experiments/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/str_format.h"
#include "rating/points.h"

namespace spar::experiments {
namespace {

// A weighted sum of players' ratings, by their IDs.
using Blend = std::map<std::string, double>;

void AddTo(Blend& sum, const Blend& part, double weight) {
  for (const auto& [id, share] : part) sum[id] += weight * share;
}

// Between two networks, strength is taken to be linear in the log of compute.
std::optional<Blend> RunAt(const ComparedRun& run, double compute) {
  const std::vector<RunNetwork>& networks = run.networks;
  if (compute * kSameBudget < networks.front().compute ||
      compute > networks.back().compute * kSameBudget)
    return std::nullopt;
  const auto above =
      std::ranges::lower_bound(networks, compute, {}, &RunNetwork::compute);
  if (above == networks.begin()) return Blend{{above->id, 1}};
  const RunNetwork& below = above[-1];
  if (above == networks.end()) return Blend{{below.id, 1}};
  const double share = std::log(compute / below.compute) /
                       std::log(above->compute / below.compute);
  return Blend{{below.id, 1 - share}, {above->id, share}};
}

// One for each run, or none if any does not reach that budget.
std::vector<Blend> GroupAt(const RunGroup& group, double compute) {
  std::vector<Blend> blends;
  for (const ComparedRun& run : group.runs) {
    const std::optional<Blend> blend = RunAt(run, compute);
    if (!blend) return {};
    blends.push_back(*blend);
  }
  return blends;
}

Blend MeanOf(std::span<const Blend> blends) {
  Blend mean;
  for (const Blend& blend : blends)
    AddTo(mean, blend, 1 / static_cast<double>(blends.size()));
  return mean;
}

// Where each group's shortest run ends, and halvings of that.
std::vector<double> BudgetsOf(std::span<const RunGroup> groups) {
  std::multimap<double, const RunGroup*> ends;
  for (const RunGroup& group : groups) {
    double end = HUGE_VAL;
    for (const ComparedRun& run : group.runs)
      end = std::min(end, run.networks.back().compute);
    ends.emplace(end, &group);
  }
  std::vector<double> budgets;
  for (int halvings = 0; halvings <= kHalvings; ++halvings) {
    const double apart = std::log(halvings == 0 ? kSameBudget : 1.5);
    for (const auto& [end, group] : ends) {
      const double budget = std::ldexp(end, -halvings);
      const auto stands_in = [&](double taken) {
        return std::abs(std::log(budget / taken)) < apart &&
               (halvings > 0 || !GroupAt(*group, taken).empty());
      };
      if (std::ranges::none_of(budgets, stands_in)) budgets.push_back(budget);
    }
  }
  std::ranges::sort(budgets);
  return budgets;
}

class Scale {
 public:
  Scale(std::vector<std::string> ids, const ResultLog& results)
      : ids_(std::move(ids)),
        pairings_(results.Pairings(ids_)),
        fit_(static_cast<int>(ids_.size()), pairings_) {}

  int64_t games() const {
    int64_t games = 0;
    for (const rating::HeadToHead& met : pairings_)
      games += 2 * met.points.pairs;
    return games;
  }

  // With the error of the games alone.
  rating::Rating Gap(Blend blend, const Blend& origin) const {
    AddTo(blend, origin, -1);
    std::vector<double> weights(ids_.size());
    for (const auto& [id, weight] : blend)
      weights[std::ranges::find(ids_, id) - ids_.begin()] = weight;
    return fit_.Contrast(weights);
  }

  // Between two groups of runs, by Student's t with their spreads pooled. A few
  // seeds may agree by luck, so the games' own error is the least.
  rating::Rating GapBetween(std::span<const Blend> group,
                            std::span<const Blend> origin) const {
    rating::Rating gap = Gap(MeanOf(group), MeanOf(origin));
    const int64_t degrees = std::ssize(group) + std::ssize(origin) - 2;
    if (degrees == 0) return gap;
    const double variance = (Spread(group) + Spread(origin)) / degrees *
                            ((1.0 / group.size()) + (1.0 / origin.size()));
    gap.error95 = std::max(
        gap.error95, rating::StudentQuantile975(degrees) * std::sqrt(variance));
    return gap;
  }

  // The same between two budgets of the same runs.
  rating::Rating GainBetween(std::span<const Blend> after,
                             std::span<const Blend> before) const {
    rating::Rating gain = Gap(MeanOf(after), MeanOf(before));
    rating::PointSums gains;
    for (size_t i = 0; i < after.size(); ++i)
      gains.Add(Gap(after[i], before[i]).elo);
    if (after.size() > 1)
      gain.error95 = std::max(gain.error95, gains.error95());
    return gain;
  }

 private:
  // The sum of the squares about the mean.
  double Spread(std::span<const Blend> group) const {
    const Blend mean = MeanOf(group);
    double sum = 0;
    for (const Blend& run : group) sum += std::pow(Gap(run, mean).elo, 2);
    return sum;
  }

  std::vector<std::string> ids_;
  std::vector<rating::HeadToHead> pairings_;
  rating::JointRatings fit_;
};

// Where the curve last rises through that rating.
std::optional<double> ComputeToReach(const Curve& curve, double elo) {
  for (auto after = curve.points.rbegin(); after + 1 < curve.points.rend();
       ++after) {
    const CurvePoint& before = after[1];
    if (before.elo >= elo) continue;
    return before.compute *
           std::pow(after->compute / before.compute,
                    (elo - before.elo) / (after->elo - before.elo));
  }
  return std::nullopt;
}

std::optional<double> ComputeFactor(const Curve& curve,
                                    const Curve& reference) {
  const auto met = std::ranges::find_if(
      curve.points.rbegin(), curve.points.rend(),
      [](const CurvePoint& point) { return point.gap.has_value(); });
  if (met == curve.points.rend() ||
      std::abs(met->gap->elo) <= met->gap->error95)
    return std::nullopt;
  const CurvePoint& own_end = curve.points.back();
  const CurvePoint& its_end = reference.points.back();
  const bool stronger = own_end.elo > its_end.elo;
  const std::optional<double> compute =
      stronger ? ComputeToReach(curve, its_end.elo)
               : ComputeToReach(reference, own_end.elo);
  if (!compute) return std::nullopt;
  return stronger ? its_end.compute / *compute : *compute / own_end.compute;
}

std::vector<std::string> IdsOf(const RunGroups& runs,
                               std::span<const ComparedAnchor> anchors) {
  std::vector<std::string> ids;
  for (const RunGroup& group : runs.groups) {
    for (const ComparedRun& run : group.runs) {
      for (const RunNetwork& network : run.networks) ids.push_back(network.id);
    }
  }
  for (const ComparedAnchor& anchor : anchors) ids.push_back(anchor.id);
  return ids;
}

}  // namespace

std::string FormatCompute(double compute) {
  const bool whole = compute >= 1e3 && compute < 1e6;
  return whole ? absl::StrFormat("%.0f", compute)
               : absl::StrFormat("%.3g", compute);
}

Comparison Compare(const RunGroups& runs,
                   std::span<const ComparedAnchor> anchors,
                   const ResultLog& results) {
  const Scale scale(IdsOf(runs, anchors), results);
  const RunGroup& reference = runs.groups.front();
  const std::vector<double> budgets = BudgetsOf(runs.groups);
  std::vector<Blend> end;
  for (const double budget : budgets) {
    if (auto blends = GroupAt(reference, budget); !blends.empty()) end = blends;
  }
  const Blend zero = MeanOf(end);

  Comparison comparison = {runs.game, runs.measure, scale.games(),
                           {},        {},           runs.unfinished};
  for (const RunGroup& group : runs.groups) {
    Curve& curve = comparison.curves.emplace_back();
    curve.name = group.name;
    for (const ComparedRun& run : group.runs) curve.runs.push_back(run.dir);
    std::vector<Blend> before;
    for (const double budget : budgets) {
      const std::vector<Blend> blends = GroupAt(group, budget);
      if (blends.empty()) continue;
      CurvePoint& point = curve.points.emplace_back();
      point.compute = budget;
      point.elo = scale.Gap(MeanOf(blends), zero).elo;
      for (const Blend& run : blends)
        point.by_run.push_back(scale.Gap(run, zero).elo);
      if (const auto origin = GroupAt(reference, budget);
          &group != &reference && !origin.empty())
        point.gap = scale.GapBetween(blends, origin);
      if (!before.empty() && blends != before)
        point.gain = scale.GainBetween(blends, before);
      before = blends;
    }
    curve.compute_factor = ComputeFactor(curve, comparison.curves.front());
  }
  for (const ComparedAnchor& anchor : anchors) {
    const Blend itself = {{anchor.id, 1}};
    const std::vector<Blend> copies(end.size(), itself);
    comparison.anchors.push_back({anchor.name, scale.GainBetween(copies, end)});
  }
  return comparison;
}

}  // namespace spar::experiments
