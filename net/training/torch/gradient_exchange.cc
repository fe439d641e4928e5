#include "net/training/torch/gradient_exchange.h"

#include <ATen/ops/cat.h>

#include "base/status.h"

namespace spar::net {

GradientExchange::GradientExchange(const ParameterLayout& layout,
                                   const at::Tensor& gradient,
                                   ProcessGroup& group)
    : group_(group) {
  // Each costs a round of messages, and the last cannot be hidden.
  constexpr int kBuckets = 4;
  const int blocks = layout.architecture().blocks;
  const int blocks_in_each = (blocks + kBuckets - 1) / kBuckets;
  if (!layout.architecture().IsMlpFor(layout.encoding())) {
    for (int first = blocks - blocks_in_each; first > 0;
         first -= blocks_in_each)
      buckets_.push_back({first});
  }
  buckets_.push_back({Parameter::kNoBlock});

  for (const Parameter& parameter : layout.parameters()) {
    if (parameter.role != Parameter::Role::kBlockConvolution) break;
    auto bucket = buckets_.begin();
    while (bucket->first_block > parameter.block) ++bucket;
    bucket->parts.push_back(
        gradient.narrow(0, parameter.offset, parameter.size));
  }
  buckets_.back().parts.push_back(
      gradient.slice(0, layout.End(Parameter::Role::kBlockConvolution),
                     layout.End(Parameter::Role::kScaleOrBias)));
}

void GradientExchange::BlockDone(int block) {
  if (buckets_[started_].first_block == block) StartNext();
}

void GradientExchange::StartNext() {
  Bucket& bucket = buckets_[started_++];
  bucket.sum = at::cat(bucket.parts);
  group_.StartSum(bucket.sum);
}

absl::Status GradientExchange::Finish(const at::Tensor& losses) {
  buckets_.back().parts.push_back(losses);
  while (started_ < buckets_.size()) StartNext();
  SPAR_RETURN_IF_ERROR(group_.Finish());
  for (const Bucket& bucket : buckets_) {
    bucket.sum.div_(group_.size());
    int64_t offset = 0;
    for (const at::Tensor& part : bucket.parts) {
      part.copy_(bucket.sum.narrow(0, offset, part.numel()));
      offset += part.numel();
    }
  }
  return absl::OkStatus();
}

}  // namespace spar::net
