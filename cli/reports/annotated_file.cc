#include "cli/reports/annotated_file.h"

#include <cerrno>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/output_file.h"
#include "base/status.h"

namespace spar::cli {

absl::StatusOr<AnnotatedFile> AnnotatedFile::Open(
    const std::string& path, const std::vector<Path>& inputs) {
  AnnotatedFile file;
  file.path_ = path;
  if (path.empty()) return file;
  // Standard output has the report, so "-" is a file like any other.
  SPAR_RETURN_IF_ERROR(
      CheckOutputFile(path == "-" ? "./-" : path, FileKind::kGames, inputs));
  file.stream_.open(path, std::ios::app);
  if (const absl::Status status = file.Check(); !status.ok())
    return BadInput(status.message());
  return file;
}

absl::Status AnnotatedFile::Write(const Record& record,
                                  const engine::Review& review) {
  if (path_.empty()) return absl::OkStatus();
  SPAR_ASSIGN_OR_RETURN(
      const std::string text,
      FormatAnnotated(record, engine::Annotate(record, review)));
  if (!std::exchange(written_, true)) stream_ = std::ofstream(path_);
  stream_ << text;
  return Check();
}

absl::Status AnnotatedFile::Check() {
  if (stream_.flush()) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrCat("cannot write records to ", path_, ": ",
                   std::generic_category().message(errno)));
}

}  // namespace spar::cli
