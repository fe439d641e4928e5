#ifndef SPAR_BASE_OUTPUT_FILE_H_
#define SPAR_BASE_OUTPUT_FILE_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "base/files.h"

// Every path that a user names for output goes through here. A command checks
// it before its work begins. Links count as what they lead to.
namespace spar {

enum class FileKind : uint8_t {
  kModel,
  kGames,
  kOnnx,
  kKataGo,
  kVectors,
  kPlot
};

// For an output that replaces nothing: a new folder, or a file to add to.
// Refuses one of `inputs`, a name that a run keeps for itself, and a name for a
// model.
absl::Status CheckOutputPath(const Path& path,
                             const std::vector<Path>& inputs = {});

// Also refuses a file that cannot be written, or that holds something other
// than `kind`. Its first bytes tell that, or else the ending of its name.
absl::Status CheckOutputFile(const Path& path, FileKind kind,
                             const std::vector<Path>& inputs = {});

// Checks the file and writes it. A plain file is replaced atomically. A link, a
// pipe or a device stays what it is, and is written through. "-" is standard
// output.
absl::Status WriteOutputFile(const Path& path, FileKind kind,
                             std::string_view contents);

// Whether both lead to one file, which need not exist yet.
bool IsSameFile(const Path& one, const Path& other);

}  // namespace spar

#endif  // SPAR_BASE_OUTPUT_FILE_H_
