#include "search/leaf_batch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/status.h"

namespace spar::search {
namespace {

// Rows `first` to `first + count` of a table that is stored row after row.
template <typename T>
std::span<T> Rows(std::vector<T>& table, size_t width, size_t first,
                  size_t count = 1) {
  return std::span(table).subspan(first * width, count * width);
}

std::vector<int> PolicyMap(const Encoding& encoding, const Symmetry& symmetry) {
  std::vector<int> map(encoding.policy_size());
  for (int index = 0; index < std::ssize(map); ++index)
    map[index] = symmetry.MovePolicyIndex(encoding, index);
  return map;
}

// One infinity or NaN makes the whole sum one.
bool AllFinite(std::span<const float> values) {
  return std::isfinite(std::reduce(values.begin(), values.end()));
}

// A finite score could still overflow, once it is scaled and squared.
bool IsSaneScore(float score) { return std::abs(score) < 1e6F; }

}  // namespace

LeafBatch::LeafBatch(std::shared_ptr<const Game> game,
                     const net::Network& network)
    : game_(std::move(game)),
      encoding_(game_->encoding()),
      after_(game_->Start()),
      upright_(encoding_.points()),
      upright_globals_(encoding_.globals),
      backend_(network.NewBackend()) {
  for (const Symmetry& symmetry : game_->symmetries())
    policy_maps_.push_back(PolicyMap(encoding_, symmetry));
}

void LeafBatch::MakeRoom(size_t slots) {
  if (slots <= slots_.size()) return;
  slots_.resize(slots);
  points_.resize(slots * encoding_.points());
  globals_.resize(slots * encoding_.globals);
  policy_.resize(slots * encoding_.policy_size());
  outcomes_.resize(slots * encoding_.outcomes);
  scores_.resize(slots);
}

int LeafBatch::Add(const State& state, int symmetry) {
  const int slot = queued_++;
  MakeRoom(queued_);
  slots_[slot] = {.symmetry = symmetry,
                  .turn = state.viewer(),
                  .ruled_out = state.RuledOut()};
  state.Encode(upright_, upright_globals_);
  const Symmetry& turn = game_->symmetries()[symmetry];
  turn.MovePoints(upright_, Rows(points_, encoding_.points(), slot));
  turn.MoveGlobals(upright_globals_, Rows(globals_, encoding_.globals, slot));
  return slot;
}

int LeafBatch::AddAfter(const State& state, Move move) {
  if (std::exchange(evaluated_, false)) results_.clear();
  after_->CopyFrom(state);
  after_->Play(move);
  std::optional<Outcome> result = after_->RoundResult();
  if (!result) result = after_->ExactResult();
  if (!result) return Add(*after_, /*symmetry=*/0);
  results_.push_back(*result);
  return -static_cast<int>(results_.size());
}

absl::Status LeafBatch::Evaluate() {
  SPAR_RETURN_IF_ERROR(Submit());
  return Collect();
}

absl::Status LeafBatch::WarmUp() {
  Add(*game_->Start(), /*symmetry=*/0);
  return Evaluate();
}

absl::Status LeafBatch::Submit() {
  evaluated_ = true;
  const int count = std::exchange(queued_, 0);
  if (count == 0) return absl::OkStatus();
  evaluations_ += count;
  if (wants_ownership_) ownership_.resize(count * upright_.size());
  const net::Inputs inputs = {
      .count = count,
      .points = Rows(points_, encoding_.points(), 0, count),
      .globals = Rows(globals_, encoding_.globals, 0, count)};
  submitted_ = {.policy = Rows(policy_, encoding_.policy_size(), 0, count),
                .outcomes = Rows(outcomes_, encoding_.outcomes, 0, count),
                .score = Rows(scores_, encoding_.has_score ? 1 : 0, 0, count),
                .ownership = ownership_};
  return backend_->Submit(inputs, submitted_);
}

absl::Status LeafBatch::Collect() {
  SPAR_RETURN_IF_ERROR(backend_->Collect());
  const net::Outputs outputs = std::exchange(submitted_, {});
  if (AllFinite(outputs.policy) && AllFinite(outputs.outcomes) &&
      AllFinite(outputs.ownership) &&
      std::ranges::all_of(outputs.score, IsSaneScore))
    return absl::OkStatus();
  return absl::InternalError(
      "the network's output is not finite: its weights are ruined, or need "
      "--precision float32");
}

float LeafBatch::ownership(int slot, int point) const {
  const int seen_at = game_->symmetries()[slots_[slot].symmetry].points[point];
  const float own = std::tanh(ownership_[(slot * upright_.size()) + seen_at]);
  return slots_[slot].turn == Turn::kFirst ? own : -own;
}

absl::StatusOr<std::vector<float>> LeafBatch::MeanOwnership() {
  const int count = queued_;
  WantOwnership();
  SPAR_RETURN_IF_ERROR(Evaluate());
  std::vector<float> mean(encoding_.points());
  for (int slot = 0; slot < count; ++slot) {
    for (int point = 0; point < std::ssize(mean); ++point)
      mean[point] += ownership(slot, point) / static_cast<float>(count);
  }
  return mean;
}

Outcome LeafBatch::outcome(int slot) const {
  if (slot < 0) return results_[-slot - 1];
  const size_t count = encoding_.outcomes;
  Outcome outcome = {.score = scores_[slot] * kPointsPerScoreUnit};
  std::array<float, kMaxOutcomes> logits = {};
  for (size_t i = 0; i < kMaxOutcomes; ++i) {
    logits[i] = i >= count || slots_[slot].ruled_out[i]
                    ? -std::numeric_limits<float>::infinity()
                    : outcomes_[(slot * count) + i];
  }
  const float highest = std::ranges::max(logits);
  float total = 0;
  for (size_t i = 0; i < count; ++i)
    total += outcome.chances[i] = std::exp(logits[i] - highest);
  for (size_t i = 0; i < count; ++i) outcome.chances[i] /= total;
  return slots_[slot].turn == Turn::kFirst ? outcome
                                           : Opposite(outcome, encoding_);
}

}  // namespace spar::search
