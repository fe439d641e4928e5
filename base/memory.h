#ifndef SPAR_BASE_MEMORY_H_
#define SPAR_BASE_MEMORY_H_

#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <optional>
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

// Of this process, or nothing where /proc is not mounted.
inline std::optional<int64_t> ResidentBytes() {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages)
    return resident_pages * sysconf(_SC_PAGESIZE);
  return std::nullopt;
}

}  // namespace spar

#endif  // SPAR_BASE_MEMORY_H_
