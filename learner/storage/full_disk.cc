#include "learner/storage/full_disk.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "absl/strings/str_cat.h"

namespace spar {
namespace {

constexpr std::array kNoRoomErrors = {ENOSPC, EDQUOT, EFBIG};

}  // namespace

absl::Status ExplainFullDisk(absl::Status status) {
  // A status keeps its errno only as words.
  const auto is_cause = [&status](int error) {
    return status.message().ends_with(std::generic_category().message(error));
  };
  if (std::ranges::none_of(kNoRoomErrors, is_cause)) return status;
  return absl::ResourceExhaustedError(absl::StrCat(
      status.message(),
      "; no stored game is lost: make room, or set a limit such as --set "
      "retention.max_game_megabytes=N, and the same command resumes the run"));
}

}  // namespace spar
