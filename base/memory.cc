#include "base/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/cgroup.h"
#include "base/status.h"

namespace spar {
namespace {

std::string InGibibytes(int64_t bytes) {
  return absl::StrFormat("%.2f GiB", std::ldexp(bytes, -30));
}

}  // namespace

absl::Status MemoryLimit::Check(std::string_view what,
                                int64_t needed_bytes) const {
  if (needed_bytes <= bytes) return absl::OkStatus();
  return BadInput(what, " needs about ", InGibibytes(needed_bytes),
                  " of memory, but ", source, " ", InGibibytes(bytes));
}

MemoryLimit HostMemoryLimit() {
  MemoryLimit least = {sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                       "this machine has"};
  if (const std::optional<int64_t> limit = CgroupMemoryLimit("/");
      limit && *limit < least.bytes)
    least = {*limit, "this job or container is limited to"};
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit = {}; getrlimit(resource, &limit) == 0 &&
                           std::cmp_less(limit.rlim_cur, least.bytes))
      least = {static_cast<int64_t>(limit.rlim_cur), "ulimit allows"};
  }
  return least;
}

}  // namespace spar
