#ifndef SPAR_TESTS_SUPPORT_SCRATCH_FOLDER_H_
#define SPAR_TESTS_SUPPORT_SCRATCH_FOLDER_H_

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#include "base/files.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar {

// A new, empty folder, which is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = Path(testing::TempDir()) / "spar-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error(name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

  // Also makes the folders on the way to the file, and returns its path.
  Path Write(const Path& name, std::string_view contents) const {
    Path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    Must(WriteFileAtomically(file, contents));
    return file;
  }

 private:
  Path path_;
};

}  // namespace spar

#endif  // SPAR_TESTS_SUPPORT_SCRATCH_FOLDER_H_
