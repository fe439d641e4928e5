#include "base/host.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace spar {
namespace {

constexpr int kLastPort = 65535;

bool IsIp(int family, const std::string& host) {
  in6_addr room;
  return !absl::StrContains(host, '\0') &&
         inet_pton(family, host.c_str(), &room) == 1;
}

bool IsHostLetter(char letter) {
  return absl::ascii_isalnum(letter) || absl::StrContains("-._", letter);
}

}  // namespace

std::optional<HostPort> HostPort::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;
  const std::string_view digits = text.substr(colon + 1);
  int port = 0;
  if (!std::ranges::all_of(digits, absl::ascii_isdigit) ||
      !absl::SimpleAtoi(digits, &port) || port > kLastPort)
    return std::nullopt;
  std::string host(text.substr(0, colon));
  const bool ipv6 = host.starts_with('[') && host.ends_with(']');
  if (ipv6) host = host.substr(1, host.size() - 2);
  if (ipv6 ? IsIp(AF_INET6, host) : std::ranges::all_of(host, IsHostLetter))
    return HostPort{host, port};
  return std::nullopt;
}

std::optional<HostPort> HostPort::ParseOrLoopback(std::string_view text) {
  if (!absl::StrContains(text, ':'))
    return Parse(absl::StrCat(HostPort().host, ":", text));
  return Parse(
      absl::StrCat(text.starts_with(':') ? HostPort().host : "", text));
}

std::string HostPort::ToString() const {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

bool HostPort::IsNumeric() const {
  return IsIp(AF_INET, host) || IsIp(AF_INET6, host);
}

bool HostPort::IsLoopback() const {
  return host == "localhost" || host == "::1" ||
         (IsIp(AF_INET, host) && host.starts_with("127."));
}

HostPort HostPort::Reachable() const {
  return {host == "0.0.0.0" || host == "::" ? HostName() : host, port};
}

}  // namespace spar
