#ifndef SPAR_BASE_RESIDENT_MEMORY_H_
#define SPAR_BASE_RESIDENT_MEMORY_H_

#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <optional>

namespace spar {

// Of this process, or nothing where /proc is not mounted.
inline std::optional<int64_t> ResidentBytes() {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages)
    return resident_pages * sysconf(_SC_PAGESIZE);
  return std::nullopt;
}

}  // namespace spar

#endif  // SPAR_BASE_RESIDENT_MEMORY_H_
