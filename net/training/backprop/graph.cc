#include "net/training/backprop/graph.h"

#include "absl/strings/str_cat.h"

namespace spar::net::backprop {
namespace {

Maps PolicyPart(const Maps& heads, const Architecture& architecture) {
  return heads.Channels(0, 2 * architecture.policy_channels);
}

Maps ValuePart(const Maps& heads, const Architecture& architecture) {
  return heads.Channels(2 * architecture.policy_channels,
                        architecture.value_channels);
}

}  // namespace

Graph::Graph(const ParameterLayout& layout, int boards)
    : boards_(boards),
      points_(layout.encoding().points()),
      store_(layout),
      trunk_(NewTrunkActs(layout.architecture())),
      stem_(store_, layout.encoding(), trunk_.front()),
      convolver_(layout.encoding(), layout.architecture().channels),
      to_heads_(store_.Join({"policy.conv", "policy.convg", "value.conv"})),
      heads_(NewMaps(to_heads_.values.columns)),
      heads_gradient_(NewMaps(heads_.channels())),
      policy_(store_, layout.encoding(),
              PolicyPart(heads_, layout.architecture()),
              PolicyPart(heads_gradient_, layout.architecture())),
      value_(store_, layout.encoding(),
             ValuePart(heads_, layout.architecture()),
             ValuePart(heads_gradient_, layout.architecture())) {
  const Architecture& architecture = layout.architecture();
  for (int i = 0; i < architecture.blocks; ++i) {
    blocks_.emplace_back(
        store_, absl::StrCat("blocks.", i),
        architecture.IsPoolingBlock(i) ? architecture.pool_channels : 0,
        trunk_[i], trunk_[i + 1]);
  }
}

void Graph::Forward(const Samples& samples, std::span<const float> weights) {
  store_.Load(weights);
  stem_.Forward(samples);
  for (const Block& block : blocks_) block.Forward(convolver_);
  for (int board = 0; board < boards_; ++board) {
    to_heads_.Forward(trunk_.back().Activate(board), heads_[board]);
    policy_.Observe(board);
    value_.Observe(board);
  }
  policy_.Settle();
  value_.Settle();
}

Losses Graph::Backward(const Samples& samples, const Losses& loss_weights,
                       absl::FunctionRef<void(int block)> passed) {
  Losses losses;
  policy_.Train(samples, loss_weights, losses);
  value_.Train(samples, loss_weights, losses);
  const Act& last = trunk_.back();
  for (int board = 0; board < boards_; ++board) {
    policy_.Propagate(board);
    value_.Propagate(board);
    to_heads_.Backward(last.Activate(board), heads_gradient_[board],
                       last.gradient()[board]);
    last.Gate(board);
  }
  last.SettleGradient();
  for (int block = static_cast<int>(blocks_.size()) - 1; block >= 0; --block) {
    blocks_[block].Backward(convolver_);
    passed(block);
  }
  stem_.Backward();
  return losses;
}

Maps Graph::NewMaps(int channels) {
  return memory_.emplace_back(boards_ * points_, channels).AsMaps(points_);
}

// Two maps hold every gradient in the trunk: one that runs its whole length,
// and one for the branch in hand.
std::deque<Act> Graph::NewTrunkActs(const Architecture& architecture) {
  const int channels = architecture.channels;
  const Maps trunk_gradient = NewMaps(channels);
  const Maps branch_gradient = NewMaps(channels);
  std::deque<Act> acts;
  for (int i = 0; i < architecture.blocks; ++i) {
    acts.emplace_back(store_, absl::StrCat("blocks.", i, ".act1"),
                      NewMaps(channels), branch_gradient, trunk_gradient);
  }
  acts.emplace_back(store_, "trunk.act", NewMaps(channels), trunk_gradient);
  return acts;
}

}  // namespace spar::net::backprop
