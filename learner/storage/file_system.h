#ifndef SPAR_LEARNER_STORAGE_FILE_SYSTEM_H_
#define SPAR_LEARNER_STORAGE_FILE_SYSTEM_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/files.h"

namespace spar::learner {

class AppendFile {
 public:
  virtual ~AppendFile() = default;

  // A crash may lose any part of what was appended since the last Sync.
  virtual absl::Status Append(std::string_view bytes) = 0;
  virtual absl::Status Sync() = 0;
};

// What the game log needs of a disk. Tests put one in its place that crashes.
class FileSystem {
 public:
  // The operating system's.
  static FileSystem& Real();

  virtual ~FileSystem() = default;

  // The names in a folder, in no order.
  virtual absl::StatusOr<std::vector<std::string>> List(const Path& dir) = 0;
  virtual absl::StatusOr<std::string> Read(const Path& path) = 0;
  // Creates the file if need be, and cuts it to `size` bytes. Its name survives
  // a crash.
  virtual absl::StatusOr<std::unique_ptr<AppendFile>> OpenToAppend(
      const Path& path, int64_t size) = 0;
};

// The numbers, in order, of the files in `dir` that are named as `path_of`
// would name them.
absl::StatusOr<std::vector<int64_t>> ListNumbered(
    FileSystem& files, const Path& dir,
    absl::FunctionRef<Path(int64_t)> path_of);

// Adds the way out to a write's failure for want of room, and leaves any other
// status as it is.
absl::Status ExplainFullDisk(absl::Status status);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_FILE_SYSTEM_H_
