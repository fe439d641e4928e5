#include "rpc/address.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/files.h"
#include "base/host.h"
#include "base/plain_text.h"
#include "base/status.h"

namespace spar::rpc {
namespace {

constexpr int kMaxAddressBytes = 1024;

absl::StatusOr<std::string> CheckHostAndPort(std::string_view text,
                                             std::string_view place) {
  if (const auto parsed = HostPort::Parse(text); parsed && parsed->port != 0)
    return std::string(text);
  return BadInput(place, "'", absl::CHexEscape(text.substr(0, 80)),
                  "' is not a learner's address; write HOST:PORT");
}

// The file is too large, is closed to us, or is a folder.
bool IsLasting(const absl::Status& failure) {
  return absl::IsInvalidArgument(failure) ||
         absl::IsPermissionDenied(failure) ||
         absl::IsFailedPrecondition(failure);
}

absl::StatusOr<std::string> ReadAddress(std::string_view file) {
  const absl::StatusOr<std::string> contents = ReadFile(file, kMaxAddressBytes);
  if (absl::IsNotFound(contents.status())) {
    return absl::UnavailableError(absl::StrCat(file, " does not exist yet"));
  }
  if (IsLasting(contents.status())) return contents.status();
  // As on a network file system, when the learner replaces the file.
  if (!contents.ok())
    return absl::UnavailableError(contents.status().message());
  const std::string_view text = TrimPlainText(*contents);
  if (text.empty()) {
    return absl::UnavailableError(absl::StrCat(file, " is still empty"));
  }
  return CheckHostAndPort(text, absl::StrCat(file, ": "));
}

}  // namespace

absl::StatusOr<std::string> ResolveAddress(std::string_view address) {
  if (address.size() > 1 && absl::ConsumePrefix(&address, "@")) {
    return ReadAddress(address);
  }
  return CheckHostAndPort(address, "");
}

}  // namespace spar::rpc
