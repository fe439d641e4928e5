#include "base/output_file.h"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>

#include "absl/strings/str_cat.h"

namespace spar {
namespace {

absl::Status WriteAndFlush(std::ostream& stream, std::string_view name,
                           std::string_view contents) {
  if (stream << contents << std::flush) return absl::OkStatus();
  const int error = errno != 0 ? errno : EIO;
  return absl::ErrnoToStatus(error, absl::StrCat("cannot write ", name));
}

}  // namespace

absl::Status WriteOutputFile(const Path& path, std::string_view contents) {
  if (path == "-") return WriteAndFlush(std::cout, "standard output", contents);
  std::error_code unknown;
  const auto kind = std::filesystem::symlink_status(path, unknown);
  if (!std::filesystem::exists(kind) || std::filesystem::is_regular_file(kind))
    return WriteFileAtomically(path, contents);
  std::ofstream stream(path, std::ios::binary);
  return WriteAndFlush(stream, path.native(), contents);
}

}  // namespace spar
