#include "net/backends/torch/lane_rows.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <bit>

namespace spar::net {
namespace {

// Only the shapes and types count.
TorchTensors RowsFor(const Encoding& board) {
  const auto rows = [&](int width, at::ScalarType type) {
    return at::empty({LaneCapacity(board), width}, type);
  };
  const int outputs = board.policy_size() + board.outcomes +
                      (board.has_score ? 1 : 0) +
                      (board.has_ownership ? board.points() : 0);
  return {{"points", rows(board.points(), at::kInt)},
          {"globals", rows(board.globals, at::kFloat)},
          {"outputs", rows(outputs, at::kFloat)}};
}

}  // namespace

int LaneCapacity(const Encoding& board) {
  constexpr int kPointsInBatch = 1 << 18;
  constexpr int kFewestPoints = 32;
  return std::bit_floor<unsigned>(kPointsInBatch /
                                  std::max(board.points(), kFewestPoints));
}

LaneRows::LaneRows(const Encoding& board, Stream& stream)
    : PackedTensors(RowsFor(board), stream), board_(board) {}

int LaneRows::Gather(std::span<const Request> requests) const {
  auto points = PointsOf((*this)["points"]).begin();
  auto globals = ValuesOf((*this)["globals"]).begin();
  int count = 0;
  for (const auto& [inputs, outputs] : requests) {
    points = std::ranges::copy(inputs.points, points).out;
    globals = std::ranges::copy(inputs.globals, globals).out;
    count += inputs.count;
  }
  return count;
}

void LaneRows::Scatter(std::span<const Request> requests) const {
  auto next = ValuesOf((*this)["outputs"]).begin();
  for (const auto& [inputs, outputs] : requests) {
    for (int i = 0; i < inputs.count; ++i) {
      const auto take = [&](std::span<float> head, int width) {
        if (!head.empty()) std::copy_n(next, width, head.begin() + (i * width));
        next += width;
      };
      take(outputs.policy, board_.policy_size());
      take(outputs.outcomes, board_.outcomes);
      take(outputs.score, board_.has_score ? 1 : 0);
      take(outputs.ownership, board_.has_ownership ? board_.points() : 0);
    }
  }
}

}  // namespace spar::net
