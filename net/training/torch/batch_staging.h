#ifndef SPAR_NET_TRAINING_TORCH_BATCH_STAGING_H_
#define SPAR_NET_TRAINING_TORCH_BATCH_STAGING_H_

#include <array>

#include "base/encoding.h"
#include "net/backends/torch/packed_tensors.h"
#include "net/backends/torch/stream.h"
#include "net/training/torch/optimizer.h"
#include "net/training/trainer.h"

namespace spar::net {

// Brings training batches of one size to one place on a device, where a graph
// can read them. It has a slot of host memory for each step under way. Throws
// its errors.
class BatchStaging {
 public:
  static constexpr int kSlots = Stream::kEvents;

  BatchStaging(const Encoding& encoding, const Losses& loss_weights, int count,
               at::Device device, Stream& stream);

  // Queues the copy of a batch that passes CheckBatch. The slot is in use until
  // that is done.
  void Upload(const TrainingBatch& batch, const Optimizer::Rates& rates,
              int slot) const;

  // As a GradientPass takes it.
  const TorchTensors& batch() const { return batch_; }
  const at::Tensor& rates() const { return device_["rates"]; }

 private:
  BatchStaging(const TorchTensors& shapes, at::Device device, Stream& stream);

  std::array<PackedTensors, kSlots> host_;
  PackedTensors device_;
  TorchTensors batch_;
};

}  // namespace spar::net

#endif  // SPAR_NET_TRAINING_TORCH_BATCH_STAGING_H_
