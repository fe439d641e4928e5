#ifndef SPAR_NET_TRAINING_BACKPROP_BLOCK_H_
#define SPAR_NET_TRAINING_BACKPROP_BLOCK_H_

#include <optional>
#include <string>

#include "net/training/backprop/act.h"
#include "net/training/backprop/convolver.h"
#include "net/training/backprop/parameters.h"
#include "net/training/backprop/pooled_bias.h"

namespace spar::net::backprop {

// A residual block, from its own first act to that of the layer after it. Each
// way through starts from a settled act and leaves the other one settled.
class Block {
 public:
  // An ordinary block has no `pooled` channels.
  Block(WeightStore& store, const std::string& name, int pooled,
        const Act& entry, const Act& exit);

  void Forward(Convolver& convolver) const;
  void Backward(Convolver& convolver) const;

 private:
  const Act& entry_;
  const Act& exit_;
  const Weights& first_;  // conv1, with any convg beside it.
  const Weights& second_;
  Buffer memory_;
  Maps middle_;  // The output of `first_`, whose gradient borrows the entry's.
  Act act_;
  std::optional<PooledBias> pooling_;
};

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_BLOCK_H_
