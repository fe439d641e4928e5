#include "search/move_timer.h"

#include <algorithm>
#include <cmath>

namespace spar::search {
namespace {

// Shares of the usual time: before the speed is known well enough to stop on,
// and for a game whose value is beyond kDecidedValue.
constexpr double kTimeToGauge = 0.1;
constexpr double kTimeWhenDecided = 0.25;
constexpr float kDecidedValue = 0.98F;

// How many more visits the move to play has than any other.
int LeadInVisits(const PuctSearch& search) {
  const Tree& tree = search.tree();
  const Move best = search.BestMove();
  int own = 0;
  int rival = 0;
  for (const Edge& edge : tree.open_edges(tree.root())) {
    int& most = edge.move == best ? own : rival;
    most = std::max(most, tree.node(edge.child).visits);
  }
  return own - rival;
}

}  // namespace

bool MoveTimer::GoOn(const PuctSearch& search, absl::Time now) {
  const Node& root = search.tree().root();
  visits_kept_ = std::min(visits_kept_.value_or(root.visits), root.visits);
  const absl::Duration spent = now - start_;
  if (spent >= budget_.most) return false;
  if (spent <= kTimeToGauge * budget_.usual) return true;

  const int lead = LeadInVisits(search);
  if (spent >= budget_.usual) return lead < 0;
  if (spent >= kTimeWhenDecided * budget_.usual &&
      std::abs(search.tree().game().Value(root.outcome)) > kDecidedValue)
    return false;
  const double visits_to_come =
      (root.visits - *visits_kept_ + 1) *
      absl::FDivDuration(budget_.usual - spent, spent);
  return lead <= visits_to_come;
}

}  // namespace spar::search
