#ifndef SPAR_BASE_UNIQUE_ID_H_
#define SPAR_BASE_UNIQUE_ID_H_

#include <cstdint>
#include <random>

namespace spar {

// Drawn from the system's entropy, never from a seed. Not 0.
inline uint64_t NewUniqueId() {
  std::random_device entropy;
  return std::uniform_int_distribution<uint64_t>(1)(entropy);
}

}  // namespace spar

#endif  // SPAR_BASE_UNIQUE_ID_H_
