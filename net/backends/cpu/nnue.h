#ifndef SPAR_NET_BACKENDS_CPU_NNUE_H_
#define SPAR_NET_BACKENDS_CPU_NNUE_H_

#include <memory>

#include "net/backends/backend.h"
#include "net/model/model.h"

namespace spar::net::cpu {

// Runs an NNUE one position at a time, and its backends have an Evaluator. The
// first layer's sums are kept in 16 bits, and changed only by the weights of
// the planes that differ from the last position's.
std::shared_ptr<const Network> MakeNnue(const Model& model);

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_NNUE_H_
