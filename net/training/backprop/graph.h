#ifndef SPAR_NET_TRAINING_BACKPROP_GRAPH_H_
#define SPAR_NET_TRAINING_BACKPROP_GRAPH_H_

#include <deque>
#include <span>

#include "absl/functional/function_ref.h"
#include "net/training/backprop/act.h"
#include "net/training/backprop/block.h"
#include "net/training/backprop/convolver.h"
#include "net/training/backprop/heads.h"
#include "net/training/backprop/parameters.h"
#include "net/training/backprop/samples.h"
#include "net/training/backprop/stem.h"

namespace spar::net::backprop {

// The whole network's forward and backward passes for one size of batch, in
// float32 on the calling thread. Its memory is reused from step to step.
class Graph {
 public:
  // The layout must outlive the graph.
  Graph(const ParameterLayout& layout, int boards);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  int boards() const { return boards_; }

  // Goes as far as the last norm. Needs no targets.
  void Forward(const Samples& samples, std::span<const float> weights);
  // Goes on from there to the losses, and back. After each block it calls
  // `passed`, which must store that block's gradient.
  Losses Backward(const Samples& samples, const Losses& loss_weights,
                  absl::FunctionRef<void(int block)> passed);
  void StoreBlock(int block, std::span<float> gradient) const {
    store_.StoreBlock(block, gradient);
  }
  // All else that the passes found, with the batch's means and variances in the
  // places of the stored ones.
  void StoreRest(std::span<float> gradient) const {
    store_.StoreRest(gradient);
  }

 private:
  Maps NewMaps(int channels);
  std::deque<Act> NewTrunkActs(const Architecture& architecture);

  int boards_;
  int points_;
  WeightStore store_;
  std::deque<Buffer> memory_;
  std::deque<Act> trunk_;  // Each block's first act, and then the trunk's last.
  Stem stem_;
  std::deque<Block> blocks_;
  Convolver convolver_;
  const Weights& to_heads_;  // The heads' first convolutions, side by side.
  Maps heads_;
  Maps heads_gradient_;
  PolicyHead policy_;
  ValueHead value_;
};

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_GRAPH_H_
