#include "export/library/raw_evaluator.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <utility>

#include "base/status.h"
#include "export/library/position.h"
#include "search/limits.h"
#include "search/tree.h"

namespace spar::exports::capi {
namespace {

// Larger batches are no faster, and would only take memory.
constexpr size_t kPositionsAtOnce = 64;

// Takes logits in the place of priors, and puts the likeliest first.
void SortAndNormalise(std::span<spar_choice> choices) {
  std::ranges::stable_sort(choices, std::greater(), &spar_choice::prior);
  const float highest = choices.front().prior;
  float total = 0;
  for (spar_choice& choice : choices)
    total += choice.prior = std::exp(choice.prior - highest);
  for (spar_choice& choice : choices) choice.prior /= total;
}

}  // namespace

RawEvaluator::RawEvaluator(std::shared_ptr<const Game> game,
                           const net::Network& network)
    : game_(std::move(game)),
      batch_(game_, network),
      room_(game_->max_legal_moves()) {
  batch_.WantOwnership();
}

absl::Status RawEvaluator::Evaluate(
    std::span<const spar_position* const> positions,
    std::span<Report> reports) {
  for (size_t first = 0; first < positions.size(); first += kPositionsAtOnce) {
    const size_t end = std::min(first + kPositionsAtOnce, positions.size());
    std::vector<std::vector<int>> slots;
    for (size_t i = first; i < end; ++i)
      slots.push_back(Queue(*positions[i]->state, reports[i]));
    SPAR_RETURN_IF_ERROR(batch_.Evaluate());
    for (size_t i = first; i < end; ++i)
      Read(*positions[i]->state, slots[i - first], reports[i]);
  }
  return absl::OkStatus();
}

std::vector<int> RawEvaluator::Queue(const State& state, Report& report) {
  if (state.turn() == Turn::kOver) return {};
  if (state.turn() != Turn::kChance) {
    for (const Move move : state.LegalMoves(room_))
      report.choices.emplace_back().move = move;
  }
  if (!ScoresPlays(state)) return {batch_.Add(state, /*symmetry=*/0)};
  std::vector<int> slots;
  slots.reserve(report.choices.size());
  for (const spar_choice& choice : report.choices)
    slots.push_back(batch_.AddAfter(state, choice.move));
  return slots;
}

void RawEvaluator::Read(const State& state, std::span<const int> slots,
                        Report& report) const {
  if (state.turn() == Turn::kOver) {
    ReadResult(state, report);
  } else if (ScoresPlays(state)) {
    ReadPlays(state, slots, report);
  } else {
    ReadPolicy(state, slots.front(), report);
  }
}

void RawEvaluator::ReadPolicy(const State& state, int slot,
                              Report& report) const {
  report.value = ViewersValue(*game_, state, batch_.outcome(slot));
  for (spar_choice& choice : report.choices) {
    choice.prior = batch_.logit(slot, state.PolicyIndex(choice.move));
    choice.value = report.value;
  }
  if (!report.choices.empty()) SortAndNormalise(report.choices);
  if (!game_->encoding().has_ownership) return;
  for (int point = 0; point < game_->encoding().points(); ++point)
    report.ownership.push_back(batch_.ownership(slot, point));
}

void RawEvaluator::ReadPlays(const State& state, std::span<const int> slots,
                             Report& report) const {
  for (size_t i = 0; i < slots.size(); ++i) {
    const Outcome outcome = batch_.outcome(slots[i]);
    spar_choice& choice = report.choices[i];
    choice.prior = search::kLogitsPerUtility * search::SignOf(state.turn()) *
                   game_->RoundUtility(state, outcome);
    choice.visits = 1;
    choice.value = ViewersValue(*game_, state, outcome);
  }
  SortAndNormalise(report.choices);
  report.value = report.choices.front().value;
}

void RawEvaluator::ReadResult(const State& state, Report& report) const {
  report.value = ViewersValue(*game_, state, state.Result());
  if (!game_->encoding().has_ownership) return;
  std::vector<int8_t> owners(game_->encoding().points());
  state.Ownership(owners);
  report.ownership.assign(owners.begin(), owners.end());
}

// A network with no policy scores the position after each play.
bool RawEvaluator::ScoresPlays(const State& state) const {
  return search::HasDice(*game_) && state.turn() != Turn::kChance;
}

}  // namespace spar::exports::capi
