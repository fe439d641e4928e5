#ifndef SPAR_BASE_CGROUP_H_
#define SPAR_BASE_CGROUP_H_

#include <cstdint>
#include <optional>

#include "base/files.h"

namespace spar {

// The tightest CPU quota on this process's control group and those above it, in
// cores and rounded up, under cgroup v1 or v2. `root` holds proc/ and sys/.
std::optional<int> CgroupCoreLimit(const Path& root);

// The same for memory, in bytes. Version 1 gives a huge number for no limit.
std::optional<int64_t> CgroupMemoryLimit(const Path& root);

}  // namespace spar

#endif  // SPAR_BASE_CGROUP_H_
