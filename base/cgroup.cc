#include "base/cgroup.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace spar {
namespace {

std::string TextOf(const Path& file) {
  return ReadFile(file, /*max_bytes=*/1 << 16).value_or("");
}

// Version 2 has both numbers in one file, and version 1 in two. No limit is
// written as "max" or as -1.
std::optional<int> QuotaOf(const Path& group) {
  std::istringstream numbers(TextOf(group / "cpu.max") +
                             TextOf(group / "cpu.cfs_quota_us") +
                             TextOf(group / "cpu.cfs_period_us"));
  double quota = 0;
  double period = 0;
  if (!(numbers >> quota >> period) || quota <= 0 || period <= 0) return {};
  return static_cast<int>(std::ceil(quota / period));
}

// The folders of the process's group for a controller, and of all above it.
std::vector<Path> Groups(const Path& root, std::string_view controller) {
  std::vector<Path> groups;
  const std::string memberships = TextOf(root / "proc/self/cgroup");
  for (const std::string_view line : absl::StrSplit(memberships, '\n')) {
    // Each is "number:controllers:path", with no controllers in version 2.
    const std::vector<std::string_view> fields =
        absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const std::vector<std::string_view> controllers =
        absl::StrSplit(fields[1], ',');
    const bool version1 = absl::c_linear_search(controllers, controller);
    if (!version1 && !fields[1].empty()) continue;
    groups.push_back(root / "sys/fs/cgroup" / (version1 ? controller : ""));
    for (const Path& name : Path(fields[2]).relative_path()) {
      groups.push_back(groups.back() / name);
    }
  }
  return groups;
}

}  // namespace

std::optional<int> CgroupCoreLimit(const Path& root) {
  std::optional<int> limit;
  for (const Path& group : Groups(root, "cpu")) {
    if (const std::optional<int> quota = QuotaOf(group)) {
      limit = std::min(*quota, limit.value_or(*quota));
    }
  }
  return limit;
}

std::optional<int64_t> CgroupMemoryLimit(const Path& root) {
  std::optional<int64_t> limit;
  for (const Path& group : Groups(root, "memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      if (int64_t bytes = 0; absl::SimpleAtoi(TextOf(group / file), &bytes))
        limit = std::min(bytes, limit.value_or(bytes));
    }
  }
  return limit;
}

}  // namespace spar
