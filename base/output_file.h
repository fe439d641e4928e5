#ifndef SPAR_BASE_OUTPUT_FILE_H_
#define SPAR_BASE_OUTPUT_FILE_H_

#include <string_view>

#include "absl/status/status.h"
#include "base/files.h"

namespace spar {

// Writes to a path that a user has named. A plain file is replaced atomically.
// A link, a pipe or a device stays what it is, and is written through.
// "-" is standard output.
absl::Status WriteOutputFile(const Path& path, std::string_view contents);

}  // namespace spar

#endif  // SPAR_BASE_OUTPUT_FILE_H_
