#ifndef SPAR_NET_TRAINING_TORCH_GRADIENT_EXCHANGE_H_
#define SPAR_NET_TRAINING_TORCH_GRADIENT_EXCHANGE_H_

#include <ATen/core/Tensor.h>

#include <vector>

#include "absl/status/status.h"
#include "net/training/backprop/parameters.h"
#include "net/training/process_group.h"

namespace spar::net {

// Averages one step's gradient over a group. It goes in a few buckets, of which
// all but the last travel while the backward pass is still at earlier blocks.
// Throws the device's errors.
class GradientExchange {
 public:
  // The group must outlive it.
  GradientExchange(const ParameterLayout& layout, const at::Tensor& gradient,
                   ProcessGroup& group);

  // As GradientPass::BlockDone.
  void BlockDone(int block);

  // Replaces the whole gradient and the losses by the group's means. After an
  // error, they are as they were.
  absl::Status Finish(const at::Tensor& losses);

 private:
  struct Bucket {
    int first_block;
    std::vector<at::Tensor> parts = {};
    at::Tensor sum = {};
  };

  void StartNext();

  ProcessGroup& group_;
  std::vector<Bucket> buckets_;
  size_t started_ = 0;
};

}  // namespace spar::net

#endif  // SPAR_NET_TRAINING_TORCH_GRADIENT_EXCHANGE_H_
