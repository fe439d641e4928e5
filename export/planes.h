#ifndef SPAR_EXPORT_PLANES_H_
#define SPAR_EXPORT_PLANES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "base/encoding.h"

namespace spar::exports {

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

#endif  // SPAR_EXPORT_PLANES_H_
