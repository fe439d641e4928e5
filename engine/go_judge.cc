#include "engine/go_judge.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/status_macros.h"

namespace spar {
namespace {

// An ownership beyond this leaves no doubt worth a move.
constexpr float kSure = 0.7F;

// Whether every point has an owner by the count, and the network agrees.
bool IsSettled(const StoneVerdict& verdict) {
  for (size_t point = 0; point < verdict.ownership.size(); ++point) {
    if (verdict.count.owners[point] * verdict.ownership[point] < kSure)
      return false;
  }
  return true;
}

// Whether a stone on `point` would add nothing to what the mover has already.
// Once the opponent has passed, a pass ends the game, so it needs no defence.
bool IsNeedless(Move point, const StoneVerdict& verdict, float side,
                bool after_pass) {
  const float owner = side * verdict.count.owners[point];
  if (after_pass)
    return owner > 0 || (owner < 0 && side * verdict.count.score > 0);
  for (size_t other = 0; other < verdict.ownership.size(); ++other) {
    if (side * verdict.count.owners[other] > 0 &&
        side * verdict.ownership[other] < kSure)
      return false;
  }
  return owner > 0;
}

// Whether the count would give the mover less than the network does, as its
// territory is open somewhere.
bool HasOpenBorder(const StoneVerdict& verdict, float side) {
  for (size_t point = 0; point < verdict.ownership.size(); ++point) {
    if (verdict.count.owners[point] == 0 &&
        side * verdict.ownership[point] > kSure)
      return true;
  }
  return false;
}

// Of the points that count for nobody and are not clearly the mover's, the one
// that the search likes best.
std::optional<Move> BestOnBorder(const Tree& tree,
                                 const StoneVerdict& verdict) {
  const Node& root = tree.root();
  std::optional<Move> best;
  std::pair<int, float> best_merit;
  const std::span<const Edge> edges = tree.edges(root);
  for (int i = 0; i < root.edge_count; ++i) {
    const Move move = edges[i].move;
    if (move >= verdict.ownership.size() || verdict.count.owners[move] != 0 ||
        root.side() * verdict.ownership[move] > kSure)
      continue;
    const std::pair merit(
        i < root.open_count ? tree.node(edges[i].child).visits : 0,
        edges[i].prior);
    if (best && merit <= best_merit) continue;
    best = move;
    best_merit = merit;
  }
  return best;
}

class GoAdjudicator final : public Adjudicator {
 public:
  GoAdjudicator(std::shared_ptr<const Game> game,
                std::shared_ptr<const Network> network)
      : game_(std::move(game)), network_(std::move(network)) {}

  absl::StatusOr<float> Count(const State& state) const override {
    SPAR_ASSIGN_OR_RETURN(
        const StoneVerdict verdict,
        StoneJudge(game_, *network_)
            .Examine(static_cast<const go::Position&>(state)));
    return verdict.count.score;
  }

 private:
  std::shared_ptr<const Game> game_;
  std::shared_ptr<const Network> network_;
};

}  // namespace

StoneJudge::StoneJudge(std::shared_ptr<const Game> game, const Network& network)
    : batch_(std::move(game), network) {
  batch_.WantOwnership();
}

// The network sees the stones alone, under area scoring and with each side to
// move in turn: after a pass it would expect the dead to be counted as living.
absl::StatusOr<std::vector<int>> StoneJudge::Evaluate(
    const go::Position& position, float komi, int symmetries) {
  go::SetUp set_up = go::SetUpOf(position);
  std::vector<int> slots;
  for (const go::Colour mover : {go::Colour::kBlack, go::Colour::kWhite}) {
    set_up.mover = mover;
    SPAR_ASSIGN_OR_RETURN(
        const auto bare,
        go::Position::Start({.size = position.rules().size, .komi = komi},
                            set_up));
    for (int symmetry = 0; symmetry < symmetries; ++symmetry)
      slots.push_back(batch_.Add(*bare, symmetry));
  }
  SPAR_RETURN_IF_ERROR(batch_.Evaluate());
  return slots;
}

absl::StatusOr<StoneVerdict> StoneJudge::Examine(const go::Position& position,
                                                 int symmetries) {
  const int points = position.rules().points();
  StoneVerdict verdict;
  const auto look = [&](float komi, int views) -> absl::Status {
    SPAR_ASSIGN_OR_RETURN(const std::vector<int> slots,
                          Evaluate(position, komi, views));
    verdict.ownership.assign(points, 0);
    for (const int slot : slots) {
      for (int point = 0; point < points; ++point)
        verdict.ownership[point] += batch_.ownership(slot, point) / (2 * views);
    }
    return absl::OkStatus();
  };
  // Play is careless in a decided game, so the second look is at a komi that
  // makes it close, as far as the network has met such a komi.
  SPAR_RETURN_IF_ERROR(look(go::DefaultKomi(position.rules().size), 1));
  const float limit = static_cast<float>(position.rules().size);
  const float lead =
      std::reduce(verdict.ownership.begin(), verdict.ownership.end());
  SPAR_RETURN_IF_ERROR(
      look(std::clamp(std::round(lead), -limit, limit), symmetries));

  verdict.dead = go::DeadStones(position, verdict.ownership);
  verdict.count = go::CountWithout(position, verdict.dead);
  return verdict;
}

absl::StatusOr<Move> StoneJudge::MoveOrPass(const PuctSearch& search) {
  const auto& position = static_cast<const go::Position&>(search.state());
  const Move best = search.BestMove();
  const Move pass = position.rules().pass();
  const bool mostly_empty =
      3 * search.tree().root().edge_count > 2 * position.rules().points();
  if (best != pass && mostly_empty) return best;

  SPAR_ASSIGN_OR_RETURN(const StoneVerdict verdict, Examine(position, 2));
  const float side = search.tree().root().side();
  if (!position.IsLegal(pass)) return best;
  if (best != pass && !IsSettled(verdict) &&
      !IsNeedless(best, verdict, side, position.passes() > 0))
    return best;
  if (!HasOpenBorder(verdict, side)) return pass;
  return BestOnBorder(search.tree(), verdict).value_or(pass);
}

std::unique_ptr<Adjudicator> NewGoAdjudicator(
    std::shared_ptr<const Game> game, std::shared_ptr<const Network> network) {
  return std::make_unique<GoAdjudicator>(std::move(game), std::move(network));
}

}  // namespace spar
