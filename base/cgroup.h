#ifndef SPAR_BASE_CGROUP_H_
#define SPAR_BASE_CGROUP_H_

#include <optional>

#include "base/files.h"

namespace spar {

// The tightest CPU quota on this process's control group and those above it, in
// cores and rounded up, under cgroup v1 or v2. `root` holds proc/ and sys/.
std::optional<int> CgroupCoreLimit(const Path& root);

}  // namespace spar

#endif  // SPAR_BASE_CGROUP_H_
