#include "learner/run_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string_view>
#include <system_error>

#include "absl/memory/memory.h"
#include "absl/strings/str_format.h"
#include "base/files.h"
#include "base/status_macros.h"

namespace spar {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLockName = "lock";
constexpr std::array<std::string_view, 3> kSubfolders = {"games", "models",
                                                         "checkpoint"};

struct flock WholeFile() {
  struct flock range = {};
  range.l_type = F_WRLCK;
  range.l_whence = SEEK_SET;
  return range;
}

// Whether WriteFileAtomically left it, as NAME.PROCESS-COUNT.tmp.
bool IsDraft(const Path& path) {
  const Path target = path.stem().stem();
  return path.extension() == ".tmp" &&
         (target == "config.txtpb" || target == "state" ||
          target == "address" || target.extension() == ".safetensors");
}

// Whether a fresh volume, or a run that died as it began, would have it.
bool IsHarmless(const Path& path) {
  const std::string name = path.filename();
  std::error_code error;
  return name == "lost+found" || IsDraft(path) ||
         ((name == kLockName || std::ranges::count(kSubfolders, name) > 0) &&
          fs::is_empty(path, error));
}

absl::Status CheckVacant(const Path& dir) {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(dir, error)) {
    if (IsHarmless(entry.path())) continue;
    return absl::FailedPreconditionError(absl::StrFormat(
        "%s is not a run folder, and is not empty (it holds %s); choose "
        "another --dir",
        dir.string(), entry.path().filename().string()));
  }
  return absl::OkStatus();
}

// A power cut must not take a new folder's name, and the run with it. Folders
// further up need not be ours to open.
void SyncParents(const Path& dir) {
  std::error_code ignored;
  for (Path at = fs::canonical(dir, ignored); at.has_relative_path();) {
    at = at.parent_path();
    SyncFolder(at).IgnoreError();
  }
}

absl::Status MakeFolder(const Path& dir) {
  std::error_code error;
  if (fs::create_directories(dir, error)) SyncParents(dir);
  if (!error) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "cannot make the folder %s: %s", dir.string(), error.message()));
}

void RemoveDrafts(const Path& dir) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(dir, ignored)) {
    if (IsDraft(entry.path())) fs::remove(entry.path(), ignored);
  }
}

}  // namespace

Path RunFolder::model(int64_t number) const {
  return dir / "models" / absl::StrFormat("%06d.safetensors", number);
}

bool RunFolder::HoldsRun() const {
  std::error_code error;
  return fs::exists(config(), error) && fs::is_directory(games(), error);
}

bool RunFolder::IsLive() const {
  const int file = open((dir / kLockName).c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  struct flock range = WholeFile();
  const bool locked =
      fcntl(file, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  close(file);
  return locked;
}

absl::StatusOr<std::unique_ptr<RunLock>> RunLock::Take(
    const RunFolder& folder) {
  if (!folder.HoldsRun()) SPAR_RETURN_IF_ERROR(CheckVacant(folder.dir));
  SPAR_RETURN_IF_ERROR(MakeFolder(folder.dir));
  const Path path = folder.dir / kLockName;
  const std::string failure = "cannot lock " + path.string();
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) return absl::ErrnoToStatus(errno, failure);
  auto lock = absl::WrapUnique(new RunLock(file));
  struct flock range = WholeFile();
  if (fcntl(file, F_OFD_SETLK, &range) != 0) {
    if (errno != EAGAIN && errno != EACCES) {
      return absl::ErrnoToStatus(errno, failure);
    }
    return absl::FailedPreconditionError(absl::StrFormat(
        "%s is in use by a running learner; stop that one, or choose another "
        "--dir",
        folder.dir.string()));
  }
  RemoveDrafts(folder.dir);
  for (const std::string_view name : kSubfolders) {
    SPAR_RETURN_IF_ERROR(MakeFolder(folder.dir / name));
    RemoveDrafts(folder.dir / name);
  }
  return lock;
}

RunLock::~RunLock() { close(descriptor_); }

}  // namespace spar
