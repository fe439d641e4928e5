#include "engine/gtp/go_judge.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "base/status.h"
#include "games/go/scoring/count.h"

namespace spar::engine {
namespace {

class GoAdjudicator final : public Adjudicator {
 public:
  GoAdjudicator(std::shared_ptr<const Game> game,
                std::shared_ptr<const net::Network> network)
      : game_(std::move(game)), network_(std::move(network)) {}

  absl::StatusOr<Adjudication> Count(const State& state) const override {
    SPAR_ASSIGN_OR_RETURN(
        const go::Verdict verdict,
        StoneJudge(game_, *network_)
            .Examine(static_cast<const go::Position&>(state)));
    return Adjudication{verdict.count.score, verdict.dead,
                        verdict.count.owners};
  }

 private:
  std::shared_ptr<const Game> game_;
  std::shared_ptr<const net::Network> network_;
};

}  // namespace

StoneJudge::StoneJudge(std::shared_ptr<const Game> game,
                       const net::Network& network)
    : batch_(std::move(game), network) {
  batch_.WantOwnership();
}

absl::StatusOr<go::Verdict> StoneJudge::Examine(
    const go::Position& position, absl::FunctionRef<bool()> go_on) {
  SPAR_ASSIGN_OR_RETURN(std::vector<float> ownership,
                        Ownership(position, /*symmetries=*/8));
  return go::JudgeStones(position, std::move(ownership), go_on);
}

absl::StatusOr<go::Verdict> StoneJudge::Glance(const go::Position& position) {
  SPAR_ASSIGN_OR_RETURN(std::vector<float> ownership,
                        Ownership(position, /*symmetries=*/2));
  return go::JudgeStones(position, std::move(ownership), [] { return false; });
}

// Play is careless in a decided game, so a second look is at a komi that makes
// it close, as far as the network has met such a komi.
absl::StatusOr<std::vector<float>> StoneJudge::Ownership(
    const go::Position& position, int symmetries) {
  const int size = position.rules().size;
  SPAR_ASSIGN_OR_RETURN(const std::vector<float> first,
                        OwnershipAt(go::DefaultKomi(size), position, 1));
  const float lead = std::round(std::reduce(first.begin(), first.end()));
  const auto limit = static_cast<float>(size);
  return OwnershipAt(std::clamp(lead, -limit, limit), position, symmetries);
}

// The network sees the stones alone, under area scoring and with each side to
// move in turn: after a pass it would expect the dead to be counted as living.
absl::StatusOr<std::vector<float>> StoneJudge::OwnershipAt(
    float komi, const go::Position& position, int symmetries) {
  go::SetUp set_up = go::SetUpOf(position);
  for (const go::Colour mover : {go::Colour::kBlack, go::Colour::kWhite}) {
    set_up.mover = mover;
    SPAR_ASSIGN_OR_RETURN(
        const auto bare,
        go::Position::Start({.size = position.rules().size, .komi = komi},
                            set_up));
    for (int symmetry = 0; symmetry < symmetries; ++symmetry)
      batch_.Add(*bare, symmetry);
  }
  return batch_.MeanOwnership();
}

std::unique_ptr<Adjudicator> NewGoAdjudicator(
    std::shared_ptr<const Game> game,
    std::shared_ptr<const net::Network> network) {
  return std::make_unique<GoAdjudicator>(std::move(game), std::move(network));
}

absl::StatusOr<Adjudication> CountGoWithout(const State& state,
                                            std::span<const Move> dead) {
  const auto& position = static_cast<const go::Position&>(state);
  SPAR_ASSIGN_OR_RETURN(const std::vector<Move> chains,
                        go::DeadChains(position, dead));
  const go::Count count = go::CountWithout(position, chains);
  return Adjudication{count.score, chains, count.owners};
}

}  // namespace spar::engine
