#ifndef SPAR_BASE_FILES_H_
#define SPAR_BASE_FILES_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace spar {

using Path = std::filesystem::path;

// The whole file. One larger than `max_bytes` is refused unread.
absl::StatusOr<std::string> ReadFile(const Path& path, int64_t max_bytes);

// Returns once the names in the folder are on disk.
absl::Status SyncFolder(const Path& folder);

// Replaces the file, and returns once it is on disk. A crash leaves either the
// old contents or the new.
absl::Status WriteFileAtomically(const Path& path, std::string_view contents);

}  // namespace spar

#endif  // SPAR_BASE_FILES_H_
