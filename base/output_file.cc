#include "base/output_file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/plain_text.h"
#include "base/status.h"

namespace spar {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kModelEnding = ".safetensors";

struct KindTraits {
  std::string_view description;
  std::string_view endings;  // That a name gives no other kind of file.
};

// In the order of FileKind.
constexpr auto kKindTraits = std::to_array<KindTraits>({
    {"a model", kModelEnding},
    {"games", ".sgf .pdn"},
    {"an ONNX network", ".onnx"},
    {"a KataGo network", ".bin .bin.gz .txt.gz"},
    {"test vectors", ".jsonl .json"},
    {"a plot", ".svg"},
});

const KindTraits& TraitsOf(FileKind kind) {
  return kKindTraits.at(static_cast<size_t>(kind));
}

std::optional<FileKind> KindByContents(const Path& file) {
  constexpr size_t kHeadBytes = 256;
  constexpr size_t kLengthBytes = 8;  // Before a safetensors header.
  std::string head(kHeadBytes, '\0');
  std::ifstream(file, std::ios::binary).read(head.data(), kHeadBytes);
  if (head[kLengthBytes - 1] == '\0' && head[kLengthBytes] == '{')
    return FileKind::kModel;
  // ONNX's first two fields: its version, and who made the file.
  if (head.starts_with("\x08\x08\x12\x04spar")) return FileKind::kOnnx;
  if (head.starts_with("spar-b")) return FileKind::kKataGo;
  if (head.starts_with("{\"game\":") &&
      absl::StrContains(head, "\"feature_version\":"))
    return FileKind::kVectors;
  const std::string text(absl::StripAsciiWhitespace(PlainText(head)));
  const std::string line = text.substr(0, text.find('\n'));
  const bool pdn_tag = line.starts_with('[') && absl::ascii_isupper(line[1]) &&
                       absl::StrContains(line, " \"");
  if (line.starts_with("(;") || pdn_tag) return FileKind::kGames;
  return std::nullopt;
}

bool HasEndingOf(FileKind kind, const Path& file) {
  const std::vector<std::string_view> endings =
      absl::StrSplit(TraitsOf(kind).endings, ' ');
  return std::ranges::any_of(endings, [&file](std::string_view ending) {
    return absl::EndsWithIgnoreCase(file.native(), ending);
  });
}

// Where a write would land, even by a link to a file that is not there yet.
Path Destination(const Path& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  Path place = fs::absolute(path, error);
  for (int i = 0; i < kMostLinks && fs::is_symlink(place, error); ++i)
    place = place.parent_path() / fs::read_symlink(place, error);
  const Path resolved = fs::weakly_canonical(place, error);
  return error ? place : resolved;
}

// Whether `name` in `folder` is one of those in docs/formats.md. The stems
// also stand for files beside them, such as SQLite's journal.
bool BelongsToRun(const Path& folder, std::string_view name) {
  constexpr auto kStems = std::to_array<std::string_view>(
      {"config.txtpb", "run.db", "best.safetensors", "lock."});
  constexpr auto kNames = std::to_array<std::string_view>(
      {"games", "models", "checkpoint", "tensorboard", "address", "lock"});
  const auto begins = [name](auto stem) { return name.starts_with(stem); };
  std::error_code error;
  return (std::ranges::any_of(kStems, begins) ||
          std::ranges::count(kNames, name) > 0) &&
         fs::exists(folder / "config.txtpb", error) &&
         fs::is_directory(folder / "games", error);
}

// The path as written counts too, as a run's subfolder may be a link.
absl::Status CheckOutsideRuns(const Path& path) {
  std::error_code error;
  for (Path at :
       {fs::absolute(path, error).lexically_normal(), Destination(path)}) {
    for (; at.has_relative_path(); at = at.parent_path()) {
      if (!BelongsToRun(at.parent_path(), at.filename().native())) continue;
      return BadInput(path.string(), " belongs to the run in ",
                      at.parent_path().string(), "; write somewhere else");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckNoInput(const Path& path, const std::vector<Path>& inputs) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return absl::OkStatus();
  for (const Path& input : inputs) {
    if (!fs::equivalent(path, input, error)) continue;
    return BadInput("writing ", path.string(), " would overwrite the input ",
                    input.string(), "; write to another file");
  }
  return absl::OkStatus();
}

absl::Status CheckNoModelName(const Path& path) {
  if (!HasEndingOf(FileKind::kModel, path) &&
      !HasEndingOf(FileKind::kModel, Destination(path)))
    return absl::OkStatus();
  return BadInput(path.string(),
                  " is a name for a model; give it another ending");
}

// Nothing tells where a file's other names are, and one may be in a run.
absl::Status CheckOnlyName(const Path& file) {
  std::error_code error;
  if (fs::hard_link_count(file, error) <= 1) return absl::OkStatus();
  return BadInput(file.string(),
                  " is a hard link to another file; remove it, or give another "
                  "name");
}

absl::Status CheckReplaceable(const Path& file, FileKind kind) {
  const std::optional<FileKind> found = KindByContents(file);
  if (found == kind) return absl::OkStatus();
  std::error_code error;
  if (!found &&
      (fs::is_empty(file, error) || HasEndingOf(kind, Destination(file))))
    return CheckOnlyName(file);
  return BadInput(file.string(), " holds ",
                  found ? TraitsOf(*found).description : "something else",
                  ", not ", TraitsOf(kind).description,
                  "; remove it, or give another name");
}

absl::Status CheckWritable(const Path& file) {
  std::error_code error;
  const Path place =
      fs::exists(file, error) ? file : Destination(file).parent_path() / ".";
  int cause = access(place.c_str(), W_OK) == 0 ? 0 : errno;
  if (fs::is_directory(file, error)) cause = EISDIR;
  if (cause == 0) return absl::OkStatus();
  return BadInput("cannot write ", file.string(), ": ",
                  std::generic_category().message(cause));
}

absl::Status WriteAndFlush(std::ostream& stream, std::string_view name,
                           std::string_view contents) {
  if (stream << contents << std::flush) return absl::OkStatus();
  const int error = errno != 0 ? errno : EIO;
  return absl::ErrnoToStatus(error, absl::StrCat("cannot write ", name));
}

}  // namespace

absl::Status CheckOutputPath(const Path& path,
                             const std::vector<Path>& inputs) {
  SPAR_RETURN_IF_ERROR(CheckNoInput(path, inputs));
  SPAR_RETURN_IF_ERROR(CheckOutsideRuns(path));
  SPAR_RETURN_IF_ERROR(CheckNoModelName(path));
  std::error_code error;
  const bool blank =
      fs::is_regular_file(path, error) && fs::is_empty(path, error);
  return blank ? CheckOnlyName(path) : absl::OkStatus();
}

absl::Status CheckOutputFile(const Path& path, FileKind kind,
                             const std::vector<Path>& inputs) {
  if (path == "-") return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(CheckNoInput(path, inputs));
  SPAR_RETURN_IF_ERROR(CheckOutsideRuns(path));
  if (kind != FileKind::kModel) SPAR_RETURN_IF_ERROR(CheckNoModelName(path));
  if (std::error_code error; fs::is_regular_file(path, error))
    SPAR_RETURN_IF_ERROR(CheckReplaceable(path, kind));
  return CheckWritable(path);
}

absl::Status WriteOutputFile(const Path& path, FileKind kind,
                             std::string_view contents) {
  if (path == "-") return WriteAndFlush(std::cout, "standard output", contents);
  SPAR_RETURN_IF_ERROR(CheckOutputFile(path, kind));
  std::error_code unknown;
  const auto entry = fs::symlink_status(path, unknown);
  if (!fs::exists(entry) || fs::is_regular_file(entry))
    return WriteFileAtomically(path, contents);
  std::ofstream stream(path, std::ios::binary);
  return WriteAndFlush(stream, path.native(), contents);
}

bool IsSameFile(const Path& one, const Path& other) {
  std::error_code error;
  return fs::equivalent(one, other, error) ||
         Destination(one) == Destination(other);
}

}  // namespace spar
