#ifndef SPAR_BASE_MEMORY_LIMIT_H_
#define SPAR_BASE_MEMORY_LIMIT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace spar {

struct MemoryLimit {
  int64_t bytes = 0;
  std::string source;  // Goes before the size, as in "this machine has".

  // An error that says how much `what` needs, if that is over the limit.
  absl::Status Check(std::string_view what, int64_t needed_bytes) const;
};

// The least of the machine's memory, the limit of this process's control group
// and its resource limits. What other programs hold just now does not count.
MemoryLimit HostMemoryLimit();

}  // namespace spar

#endif  // SPAR_BASE_MEMORY_LIMIT_H_
