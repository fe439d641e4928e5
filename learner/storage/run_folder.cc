#include "learner/storage/run_folder.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <system_error>

#include "absl/strings/str_format.h"
#include "base/files.h"
#include "base/status.h"
#include "learner/storage/file_system.h"

namespace spar::learner {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> kSubfolders = {"games", "models",
                                                         "checkpoint"};

// Whether WriteFileAtomically left it, as NAME.PROCESS-COUNT.tmp.
bool IsDraft(const Path& path) {
  const Path target = path.stem().stem();
  return path.extension() == ".tmp" &&
         (target.extension() == ".txtpb" || target == "state" ||
          target == "ledger" || target == "run.db" || target == "address" ||
          target.extension() == ".safetensors" ||
          target.extension() == ".games");
}

// Whether a fresh volume, or a run that died as it began, would have it.
bool IsHarmless(const Path& path) {
  const std::string name = path.filename();
  std::error_code error;
  return name == "lost+found" || IsDraft(path) ||
         ((name == "lock" || name.starts_with("lock.") ||
           std::ranges::count(kSubfolders, name) > 0) &&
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

absl::StatusOr<std::vector<int64_t>> RunFolder::ListModels() const {
  return ListNumbered(FileSystem::Real(), dir / "models",
                      [this](int64_t number) { return model(number); });
}

absl::Status RunFolder::Make() const {
  if (!HoldsRun()) SPAR_RETURN_IF_ERROR(CheckVacant(dir));
  return MakeFolder(dir);
}

absl::Status RunFolder::Tidy() const {
  RemoveDrafts(dir);
  for (const std::string_view name : kSubfolders) {
    SPAR_RETURN_IF_ERROR(MakeFolder(dir / name));
    RemoveDrafts(dir / name);
  }
  return absl::OkStatus();
}

std::vector<RunFolder> RunsIn(const Path& folder) {
  std::vector<RunFolder> runs;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (const RunFolder run = {entry.path()}; run.HoldsRun())
      runs.push_back(run);
  }
  std::ranges::sort(runs, {}, &RunFolder::dir);
  return runs;
}

}  // namespace spar::learner
