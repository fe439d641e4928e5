#ifndef SPAR_EXPORT_OVERFLOW_H_
#define SPAR_EXPORT_OVERFLOW_H_

#include <span>

#include "absl/status/status.h"
#include "base/status.h"
#include "net/model/tensor_checks.h"

namespace spar::exports {

// A model's weights are finite, but what is computed from them need not be.
inline absl::Status CheckNoOverflow(std::span<const float> computed) {
  if (net::AreFinite(computed)) return absl::OkStatus();
  return BadInput("the network's weights are so large that they overflow");
}

}  // namespace spar::exports

#endif  // SPAR_EXPORT_OVERFLOW_H_
