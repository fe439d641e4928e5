#ifndef SPAR_NET_MODEL_TENSOR_CHECKS_H_
#define SPAR_NET_MODEL_TENSOR_CHECKS_H_

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "net/model/architecture.h"

namespace spar::net {

// What is asked both of a model in memory and of a file before it is loaded.

inline constexpr int kMaxProbes = 1024;

inline absl::Status CheckRange(std::string_view field, int value, int least,
                               int most) {
  if (value >= least && value <= most) return absl::OkStatus();
  return BadInput(field, " is ", value, ", but must be from ", least, " to ",
                  most);
}

// Whether `tensors`, a map from names to things with a shape, are just those of
// `specs`.
absl::Status CheckShapes(std::span<const TensorSpec> specs,
                         const auto& tensors) {
  for (const TensorSpec& spec : specs) {
    const auto found = tensors.find(spec.name);
    if (found == tensors.end())
      return BadInput("tensor ", spec.name, " is missing");
    if (found->second.shape != spec.shape) {
      return BadInput("tensor ", spec.name, " has shape [",
                      absl::StrJoin(found->second.shape, ", "), "], not [",
                      absl::StrJoin(spec.shape, ", "), "]");
    }
  }
  if (tensors.size() == specs.size()) return absl::OkStatus();
  return BadInput("there are ", tensors.size(),
                  " tensors, but the architecture has ", specs.size());
}

inline bool AreFinite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float x) { return std::isfinite(x); });
}

// Takes all of a tensor's values, or some.
inline absl::Status CheckValues(const TensorSpec& spec,
                                std::span<const float> values) {
  if (!AreFinite(values))
    return BadInput("tensor ", spec.name, " has a value that is not finite");
  if (spec.kind == TensorSpec::Kind::kVariance &&
      std::ranges::any_of(values, [](float x) { return x < 0; }))
    return BadInput("tensor ", spec.name, " has a negative value");
  return absl::OkStatus();
}

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_TENSOR_CHECKS_H_
