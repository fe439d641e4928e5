#include "learner/storage/file_system.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar::learner {
namespace {

constexpr int64_t kMaxFileBytes = int64_t{1} << 31;

class PosixFile : public AppendFile {
 public:
  PosixFile(Path path, int flags)
      : path_(std::move(path)),
        descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {}
  PosixFile(const PosixFile&) = delete;
  PosixFile& operator=(const PosixFile&) = delete;
  ~PosixFile() override {
    if (descriptor_ >= 0) close(descriptor_);
  }

  absl::Status Append(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) return Check(false);
      if (written > 0) bytes.remove_prefix(written);
    }
    return absl::OkStatus();
  }

  absl::Status Sync() override {
    return Check(descriptor_ >= 0 && fsync(descriptor_) == 0);
  }

  absl::Status Truncate(int64_t size) {
    return Check(descriptor_ >= 0 && ftruncate(descriptor_, size) == 0);
  }

 private:
  absl::Status Check(bool succeeded) const {
    if (succeeded) return absl::OkStatus();
    const int error = errno;
    return absl::ErrnoToStatus(error, "cannot write " + path_.string());
  }

  Path path_;
  int descriptor_;
};

class PosixFileSystem : public FileSystem {
 public:
  absl::StatusOr<std::vector<std::string>> List(const Path& dir) override {
    std::vector<std::string> names;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(dir, error)) {
      names.push_back(entry.path().filename());
    }
    if (!error) return names;
    return absl::ErrnoToStatus(error.value(), "cannot list " + dir.string());
  }

  absl::StatusOr<std::string> Read(const Path& path) override {
    return ReadFile(path, kMaxFileBytes);
  }

  absl::StatusOr<std::unique_ptr<AppendFile>> OpenToAppend(
      const Path& path, int64_t size) override {
    auto file =
        std::make_unique<PosixFile>(path, O_WRONLY | O_CREAT | O_APPEND);
    SPAR_RETURN_IF_ERROR(file->Truncate(size));
    SPAR_RETURN_IF_ERROR(
        PosixFile(path.parent_path(), O_RDONLY | O_DIRECTORY).Sync());
    return file;
  }
};

constexpr std::array kNoRoomErrors = {ENOSPC, EDQUOT, EFBIG};

}  // namespace

FileSystem& FileSystem::Real() {
  static PosixFileSystem files;
  return files;
}

absl::StatusOr<std::vector<int64_t>> ListNumbered(
    FileSystem& files, const Path& dir,
    absl::FunctionRef<Path(int64_t)> path_of) {
  SPAR_ASSIGN_OR_RETURN(const auto names, files.List(dir));
  std::vector<int64_t> numbers;
  for (const std::string& name : names) {
    int64_t number = 0;
    if (absl::SimpleAtoi(name.substr(0, name.find('.')), &number) &&
        path_of(number).filename() == name)
      numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

absl::Status ExplainFullDisk(absl::Status status) {
  // A status keeps its errno only as words.
  const auto is_cause = [&status](int error) {
    return status.message().ends_with(std::generic_category().message(error));
  };
  if (std::ranges::none_of(kNoRoomErrors, is_cause)) return status;
  return absl::ResourceExhaustedError(absl::StrCat(
      status.message(),
      "; no stored game is lost: make room, or set a limit such as --set "
      "retention.max_game_megabytes=N, and the same command resumes the run"));
}

}  // namespace spar::learner
