#include "net/model/memory_need.h"

#include <functional>
#include <numeric>

namespace spar {

int64_t WeightBytes(const Architecture& architecture,
                    const Encoding& encoding) {
  int64_t bytes = 0;
  for (const TensorSpec& spec : TensorSpecs(architecture, encoding)) {
    bytes += std::reduce(spec.shape.begin(), spec.shape.end(),
                         int64_t{sizeof(float)}, std::multiplies());
  }
  return bytes;
}

int64_t ActivationBytes(const Architecture& architecture,
                        const Encoding& encoding) {
  const int64_t blocks = architecture.blocks;
  if (!encoding.has_board()) {
    return int64_t{sizeof(float)} * (encoding.globals + architecture.channels +
                                     (blocks * architecture.value_hidden));
  }
  // Two maps for each block, the trunk's last, and two for its gradients.
  const int64_t trunk = ((2 * blocks) + 3) * architecture.channels;
  const int heads =
      2 * ((2 * architecture.policy_channels) + architecture.value_channels);
  constexpr int kInputsAndTargets = 64;
  return int64_t{sizeof(float)} * encoding.points() *
         (trunk + heads + kInputsAndTargets);
}

}  // namespace spar
