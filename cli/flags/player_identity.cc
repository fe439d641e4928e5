#include "cli/flags/player_identity.h"

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "absl/crc/crc32c.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "engine/loader/find_model.h"
#include "engine/process/command_words.h"

namespace spar {
namespace {

absl::StatusOr<std::string> ChecksumOfFile(const Path& file) {
  SPAR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file, INT64_MAX));
  return absl::StrCat(absl::ComputeCrc32c(bytes));
}

// The word itself, unless it names a file that can be read.
std::string ChecksumOrWord(const std::string& word) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(word, absent)) return word;
  return ChecksumOfFile(word).value_or(word);
}

std::string ProgramOnPath(const std::string& program) {
  const char* folders = std::getenv("PATH");
  if (folders == nullptr || absl::StrContains(program, '/')) return program;
  for (const std::string_view folder : absl::StrSplit(folders, ':')) {
    const Path file = Path(folder) / program;
    if (access(file.c_str(), X_OK) == 0) return file.string();
  }
  return program;
}

// An engine writes such files, so they change though it does not.
bool IsEngineOutput(std::string_view option, const Path& file) {
  const Path ending = file.extension();
  return (option.starts_with('-') && absl::StrContains(option, "log")) ||
         ending == ".log" || ending == ".sgf" || ending == ".pdn";
}

}  // namespace

absl::StatusOr<std::string> ChecksumOfNetwork(const PlayerSpec& spec) {
  if (spec.kind != PlayerSpec::Kind::kNetwork) return std::string();
  SPAR_ASSIGN_OR_RETURN(const Path file, FindModel(spec.source));
  return ChecksumOfFile(file);
}

absl::StatusOr<std::string> IdentityOfEngine(const PlayerSpec& spec) {
  if (spec.kind != PlayerSpec::Kind::kGtp &&
      spec.kind != PlayerSpec::Kind::kHub)
    return std::string();
  SPAR_ASSIGN_OR_RETURN(const auto words, SplitCommand(spec.source));
  std::string identity = ChecksumOrWord(ProgramOnPath(words[0]));
  for (size_t i = 1; i < words.size(); ++i) {
    // A file is a word of its own, or follows the = of an option.
    const size_t equals =
        words[i].starts_with('-') ? words[i].find('=') : std::string::npos;
    const std::string option =
        equals == std::string::npos ? "" : words[i].substr(0, equals + 1);
    const std::string value = words[i].substr(option.size());
    const bool output =
        IsEngineOutput(option.empty() ? words[i - 1] : option, value);
    absl::StrAppend(&identity, "\n", option,
                    output ? value : ChecksumOrWord(value));
  }
  return identity;
}

absl::StatusOr<std::string> IdentityOfPlayer(const PlayerSpec& spec) {
  SPAR_ASSIGN_OR_RETURN(const std::string network, ChecksumOfNetwork(spec));
  SPAR_ASSIGN_OR_RETURN(const std::string engine, IdentityOfEngine(spec));
  const SearchLimits& limits = spec.limits;
  return absl::StrCat(static_cast<int>(spec.kind), " ", spec.depth, " ",
                      limits.visits, " ", absl::ToDoubleSeconds(limits.time),
                      " ", limits.ply.value_or(-1), " ", network, engine);
}

}  // namespace spar
