#ifndef SPAR_NET_BACKENDS_ONEDNN_ONEDNN_NETWORK_H_
#define SPAR_NET_BACKENDS_ONEDNN_ONEDNN_NETWORK_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "net/backends/backend.h"
#include "net/backends/cpu/folded_model.h"
#include "net/backends/cpu/winograd_network.h"

namespace spar::net::onednn {

enum class Precision : uint8_t { kFloat32, kBfloat16, kInt8 };

// What oneDNN may use here, which ONEDNN_MAX_CPU_ISA can lower.
struct Instructions {
  int level = 0;          // Differs whenever the instructions do.
  bool avx512 = false;    // Which bfloat16 needs.
  bool int8 = false;      // VNNI or AMX.
  bool bfloat16 = false;  // BF16 or AMX.
};

Instructions AvailableInstructions();

// Runs the convolutions with oneDNN. Only int8 reads `peaks`.
absl::StatusOr<std::shared_ptr<const Network>> MakeNetwork(
    std::shared_ptr<const cpu::FoldedModel> model, Precision precision,
    const cpu::Peaks& peaks);

}  // namespace spar::net::onednn

#endif  // SPAR_NET_BACKENDS_ONEDNN_ONEDNN_NETWORK_H_
