#ifndef SPAR_BENCHMARKS_RELATIVE_ERROR_H_
#define SPAR_BENCHMARKS_RELATIVE_ERROR_H_

#include <cmath>
#include <cstddef>
#include <span>

namespace spar {

// The length of the difference, as a share of that of `expected`.
inline double RelativeError(std::span<const float> actual,
                            std::span<const float> expected) {
  double error = 0;
  double size = 1e-20;
  for (size_t i = 0; i < expected.size(); ++i) {
    error += std::pow(actual[i] - expected[i], 2);
    size += std::pow(expected[i], 2);
  }
  return std::sqrt(error / size);
}

}  // namespace spar

#endif  // SPAR_BENCHMARKS_RELATIVE_ERROR_H_
