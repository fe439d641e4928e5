#include "net/training/torch/batch_staging.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <span>

namespace spar::net {
namespace {

// A target that is not needed has no columns.
TorchTensors ShapesFor(const Encoding& encoding, const Losses& loss_weights,
                       int count) {
  const auto rows = [count](int width, at::ScalarType type = at::kFloat) {
    return at::empty({count, width}, type);
  };
  return {{"points", rows(encoding.points(), at::kInt)},
          {"globals", rows(encoding.globals)},
          {"policy", rows(encoding.policy_size())},
          {"reply", rows(loss_weights.reply != 0 ? encoding.policy_size() : 0)},
          {"outcomes", rows(encoding.outcomes)},
          {"score", rows(encoding.has_score ? 1 : 0)},
          {"ownership", rows(encoding.has_ownership ? encoding.points() : 0)},
          {"rates", at::empty({Optimizer::kRateCount}, at::kFloat)}};
}

}  // namespace

BatchStaging::BatchStaging(const Encoding& encoding, const Losses& loss_weights,
                           int count, at::Device device, Stream& stream)
    : BatchStaging(ShapesFor(encoding, loss_weights, count), device, stream) {}

BatchStaging::BatchStaging(const TorchTensors& shapes, at::Device device,
                           Stream& stream)
    : host_{PackedTensors(shapes, stream), PackedTensors(shapes, stream)},
      device_(shapes, device),
      batch_(device_.tensors()) {
  batch_.erase("rates");
}

void BatchStaging::Upload(const TrainingBatch& batch,
                          const Optimizer::Rates& rates, int slot) const {
  const PackedTensors& host = host_[slot];
  const auto put = [&](const char* name, std::span<const float> values) {
    const std::span<float> room = ValuesOf(host[name]);
    std::ranges::copy(values.first(room.size()), room.begin());
  };
  std::ranges::copy(batch.points, PointsOf(host["points"]).begin());
  put("globals", batch.globals);
  put("policy", batch.policy);
  put("reply", batch.reply);
  put("outcomes", batch.outcomes);
  put("score", batch.score);
  put("ownership", batch.ownership);
  put("rates", rates);
  device_.CopyFrom(host);
}

}  // namespace spar::net
