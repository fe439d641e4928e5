#ifndef SPAR_TESTS_LEARNER_CRASHING_FILE_SYSTEM_H_
#define SPAR_TESTS_LEARNER_CRASHING_FILE_SYSTEM_H_

#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/random.h"
#include "learner/file_system.h"

namespace spar {

// One folder in memory, whose disk can fail and whose power can be cut.
class CrashingFileSystem : public FileSystem {
 public:
  struct File {
    std::string bytes;
    size_t synced = 0;
  };

  absl::StatusOr<std::vector<std::string>> List(const Path& /*dir*/) override {
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const auto& [name, file] : files) names.push_back(name);
    return names;
  }

  absl::StatusOr<std::string> Read(const Path& path) override {
    return files.at(path.filename()).bytes;
  }

  absl::StatusOr<std::unique_ptr<AppendFile>> OpenToAppend(
      const Path& path, int64_t size) override {
    File& file = files[path.filename()];
    file.bytes.resize(size);
    file.synced = std::min(file.synced, file.bytes.size());
    return std::make_unique<Handle>(file, syncs_left);
  }

  // Keeps a random part of what was not synced.
  void CutPower(Random& random) {
    for (auto& [name, file] : files) {
      file.synced += random.Below(file.bytes.size() - file.synced + 1);
      file.bytes.resize(file.synced);
    }
  }

  std::map<std::string, File> files;
  int syncs_left = std::numeric_limits<int>::max();  // Before they fail.

 private:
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

}  // namespace spar

#endif  // SPAR_TESTS_LEARNER_CRASHING_FILE_SYSTEM_H_
