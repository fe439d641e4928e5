#include "net/training/backprop/samples.h"

#include <cstddef>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace spar::net {

Samples Samples::Slice(int begin, int end) const {
  const auto slice = [&](auto values) {
    const size_t each = values.size() / count;
    return values.subspan(begin * each, (end - begin) * each);
  };
  return {end - begin,  slice(points),   slice(globals), slice(policy),
          slice(reply), slice(outcomes), slice(score),   slice(ownership)};
}

absl::Status CheckBatch(const TrainingBatch& batch, const Encoding& encoding,
                        const Losses& weights) {
  if (batch.count < 2) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a training batch needs at least 2 positions, not ", batch.count));
  }
  absl::Status status;
  const auto check = [&](std::string_view name, size_t size, size_t each) {
    if (size == each * batch.count) return;
    status.Update(absl::InvalidArgumentError(
        absl::StrCat("the training batch has ", size, " values for ", name,
                     ", not ", each * batch.count)));
  };
  check("points", batch.points.size(), encoding.points());
  check("globals", batch.globals.size(), encoding.globals);
  check("policy", batch.policy.size(), encoding.policy_size());
  check("outcomes", batch.outcomes.size(), encoding.outcomes);
  if (weights.reply != 0)
    check("reply", batch.reply.size(), encoding.policy_size());
  if (encoding.has_score) check("score", batch.score.size(), 1);
  if (encoding.has_ownership)
    check("ownership", batch.ownership.size(), encoding.points());
  return status;
}

float TotalLoss(const Losses& losses, const Losses& weights) {
  return (weights.policy * losses.policy) + (weights.reply * losses.reply) +
         (weights.value * losses.value) + (weights.score * losses.score) +
         (weights.ownership * losses.ownership);
}

}  // namespace spar::net
