#ifndef SPAR_TESTS_LEARNER_STORAGE_CRASHING_FILE_SYSTEM_H_
#define SPAR_TESTS_LEARNER_STORAGE_CRASHING_FILE_SYSTEM_H_

#include <algorithm>
#include <cerrno>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/random.h"
#include "learner/storage/file_system.h"

namespace spar::learner {

// One folder in memory, whose disk can fail and whose power can be cut.
class CrashingFileSystem : public FileSystem {
 public:
  struct File {
    std::string bytes;
    size_t synced = 0;
    bool bad_sector = false;
  };

  absl::StatusOr<std::vector<std::string>> List(const Path& /*dir*/) override {
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const auto& [name, file] : files) names.push_back(name);
    return names;
  }

  absl::StatusOr<std::string> Read(const Path& path) override {
    const File& file = files.at(path.filename());
    if (!file.bad_sector) return file.bytes;
    return absl::ErrnoToStatus(EIO, "cannot read " + path.string());
  }

  absl::StatusOr<std::unique_ptr<AppendFile>> OpenToAppend(
      const Path& path, int64_t size) override {
    if (syncs_left < 0) return absl::DataLossError("the disk failed");
    File& file = files[path.filename()];
    file.bytes.resize(size);
    file.synced = std::min(file.synced, file.bytes.size());
    return std::make_unique<Handle>(file, syncs_left);
  }

  // Keeps a random part of what was not synced. A disk writes its blocks in any
  // order, so even that part has stretches of zeros.
  void CutPower(Random& random) {
    for (auto& [name, file] : files) {
      const auto up_to = [&](size_t most) { return random.Below(most + 1); };
      file.bytes.resize(file.synced + up_to(file.bytes.size() - file.synced));
      for (size_t at = file.synced; at < file.bytes.size(); at += kBlockBytes) {
        if (random.Below(4) > 0) continue;
        const size_t length = std::min(kBlockBytes, file.bytes.size() - at);
        file.bytes.replace(at, length, length, '\0');
      }
      file.synced = file.bytes.size();
    }
  }

  std::map<std::string, File> files;
  // The next sync fails, and then nothing more can be opened.
  int syncs_left = std::numeric_limits<int>::max();

 private:
  static constexpr size_t kBlockBytes = 32;

  class Handle : public AppendFile {
   public:
    Handle(File& file, int& syncs_left)
        : file_(file), syncs_left_(syncs_left) {}

    absl::Status Append(std::string_view bytes) override {
      file_.bytes += bytes;
      return absl::OkStatus();
    }

    absl::Status Sync() override {
      if (syncs_left_-- <= 0) return absl::DataLossError("the disk failed");
      file_.synced = file_.bytes.size();
      return absl::OkStatus();
    }

   private:
    File& file_;
    int& syncs_left_;
  };
};

}  // namespace spar::learner

#endif  // SPAR_TESTS_LEARNER_STORAGE_CRASHING_FILE_SYSTEM_H_
