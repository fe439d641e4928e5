#ifndef SPAR_NET_BACKENDS_CPU_MLP_H_
#define SPAR_NET_BACKENDS_CPU_MLP_H_

#include <memory>

#include "net/backends/backend.h"
#include "net/model/model.h"

namespace spar::net::cpu {

// Runs an MLP in batches, in float32.
std::shared_ptr<const Network> MakeMlp(const Model& model);

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_MLP_H_
