#ifndef SPAR_NET_MODEL_MEMORY_NEED_H_
#define SPAR_NET_MODEL_MEMORY_NEED_H_

#include <cstdint>

#include "base/encoding.h"
#include "net/model/architecture.h"

namespace spar {

// Of one copy of a network's tensors.
int64_t WeightBytes(const Architecture& architecture, const Encoding& encoding);

// About what a training step keeps of one position for its backward pass, by
// the CPU's kernels in float32 or by autograd in bfloat16.
int64_t ActivationBytes(const Architecture& architecture,
                        const Encoding& encoding);

// About the most that the CPU's back ends hold while they are compared, in
// copies of the weights. Winograd's spectra are up to 13 times their kernels.
inline constexpr int kWeightCopiesToPlay = 18;

}  // namespace spar

#endif  // SPAR_NET_MODEL_MEMORY_NEED_H_
