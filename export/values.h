#ifndef SPAR_EXPORT_VALUES_H_
#define SPAR_EXPORT_VALUES_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/encoding.h"
#include "base/status.h"
#include "net/model/tensor_checks.h"
#include "nlohmann/json.hpp"

namespace spar::exports {

// JSON that keeps its keys in order, and prints no more digits than a float
// has.
using FloatJson =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                         int64_t, uint64_t, float>;

// The contract's logit for an outcome that the position rules out. Its chance
// comes to exactly 0, and unlike minus infinity it can be written in JSON.
inline constexpr float kRuledOutLogit = -10'000;

// A model's weights are finite, but what is computed from them need not be.
inline absl::Status CheckNoOverflow(std::span<const float> computed) {
  if (net::AreFinite(computed)) return absl::OkStatus();
  return BadInput("the network's weights are so large that they overflow");
}

// Appends positions as other programs take them: a byte of 0 or 1 for each
// plane, row and column, in that order.
inline void AppendPlanes(const Encoding& encoding,
                         std::span<const PointBits> points,
                         std::vector<uint8_t>& planes) {
  for (; !points.empty(); points = points.subspan(encoding.points())) {
    for (int plane = 0; plane < encoding.planes; ++plane) {
      for (const PointBits bits : points.first(encoding.points()))
        planes.push_back((bits >> plane) & 1);
    }
  }
}

}  // namespace spar::exports

#endif  // SPAR_EXPORT_VALUES_H_
