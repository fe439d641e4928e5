#include "rpc/address.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/files.h"

namespace spar::rpc {
namespace {

constexpr int kMaxAddressBytes = 1024;

bool IsHost(std::string_view host) {
  const bool ipv6 = host.starts_with('[') && host.ends_with(']');
  if (ipv6) host = host.substr(1, host.size() - 2);
  return !host.empty() && absl::c_all_of(host, [ipv6](char letter) {
    return absl::ascii_isalnum(letter) ||
           absl::StrContains(ipv6 ? ":." : "-._", letter);
  });
}

bool IsPort(std::string_view text) {
  int port = 0;
  return absl::c_all_of(text, absl::ascii_isdigit) &&
         absl::SimpleAtoi(text, &port) && port >= 1 && port <= 65535;
}

absl::StatusOr<std::string> CheckHostAndPort(std::string_view text,
                                             std::string_view place) {
  const size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && IsHost(text.substr(0, colon)) &&
      IsPort(text.substr(colon + 1))) {
    return std::string(text);
  }
  return absl::InvalidArgumentError(
      absl::StrCat(place, "'", absl::CHexEscape(text.substr(0, 80)),
                   "' is not a learner's address; write HOST:PORT"));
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
  const std::string_view text =
      absl::StripAsciiWhitespace(absl::StripPrefix(*contents, "\xEF\xBB\xBF"));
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
