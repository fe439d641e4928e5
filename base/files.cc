#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace spar {
namespace {

absl::Status Failure(std::string_view action, const Path& path) {
  const int error = errno;
  return absl::ErrnoToStatus(
      error, absl::StrCat("cannot ", action, " ", path.string()));
}

bool WriteAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const Path& path, int64_t max_bytes) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return Failure("read", path);
  const absl::Cleanup closer = [file] { close(file); };
  struct stat facts = {};
  if (fstat(file, &facts) != 0) return Failure("read", path);

  // Only a regular file has a size, so the limit is also checked while reading.
  const int64_t size = S_ISREG(facts.st_mode) ? facts.st_size : 0;
  std::string contents;
  std::string chunk(size_t{1} << 16, '\0');
  while (size <= max_bytes && std::ssize(contents) <= max_bytes) {
    const ssize_t count = read(file, chunk.data(), chunk.size());
    if (count == 0) return contents;
    if (count < 0 && errno != EINTR) return Failure("read", path);
    if (count > 0) contents.append(chunk, 0, count);
  }
  return absl::InvalidArgumentError(absl::StrCat(
      path.string(), " is larger than the limit of ", max_bytes, " bytes"));
}

absl::Status SyncFolder(const Path& folder) {
  const int file = open(folder.empty() ? "." : folder.c_str(),
                        O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (file < 0) return Failure("open", folder);
  const absl::Cleanup closer = [file] { close(file); };
  return fsync(file) == 0 ? absl::OkStatus() : Failure("sync", folder);
}

absl::Status WriteFileAtomically(const Path& path, std::string_view contents) {
  static std::atomic<int> drafts = 0;
  const Path draft =
      absl::StrCat(path.string(), ".", getpid(), "-", drafts++, ".tmp");
  const int file =
      open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return Failure("write", path);
  const absl::Cleanup closer = [file] { close(file); };
  if (!WriteAll(file, contents) || fsync(file) != 0 ||
      std::rename(draft.c_str(), path.c_str()) != 0) {
    absl::Status failure = Failure("write", path);
    unlink(draft.c_str());
    return failure;
  }
  return SyncFolder(path.parent_path());
}

}  // namespace spar
