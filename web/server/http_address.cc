#include "web/server/http_address.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/host_name.h"
#include "base/status.h"

namespace spar::web {
namespace {

constexpr int kLastPort = 65535;

bool IsIp(int family, const std::string& host) {
  in6_addr room;
  return inet_pton(family, host.c_str(), &room) == 1;
}

std::string MachineName() { return absl::AsciiStrToLower(HostName()); }

std::optional<int> PortIn(std::string_view text) {
  int port = 0;
  if (std::ranges::all_of(text, absl::ascii_isdigit) &&
      absl::SimpleAtoi(text, &port) && port <= kLastPort)
    return port;
  return std::nullopt;
}

std::optional<std::string> HostIn(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) {
    std::string bare(text.substr(1, text.size() - 2));
    return IsIp(AF_INET6, bare) ? std::optional(bare) : std::nullopt;
  }
  const bool is_name = std::ranges::all_of(text, [](char letter) {
    return absl::ascii_isalnum(letter) || absl::StrContains("-._", letter);
  });
  return is_name ? std::optional(absl::AsciiStrToLower(text)) : std::nullopt;
}

}  // namespace

absl::StatusOr<HttpAddress> HttpAddress::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  const bool port_alone = colon == std::string_view::npos;
  const auto name = HostIn(port_alone ? "" : text.substr(0, colon));
  const auto number = PortIn(port_alone ? text : text.substr(colon + 1));
  if (!name || !number) {
    return BadInput("--http ", text,
                    ": write PORT or HOST:PORT, such as 127.0.0.1:8080");
  }
  if (name->empty()) return HttpAddress{.port = *number};
  return HttpAddress{*name, *number};
}

bool HttpAddress::IsLoopback() const {
  return host == "localhost" || host == "::1" ||
         (IsIp(AF_INET, host) && host.starts_with("127."));
}

std::string HttpAddress::Url() const {
  std::string name = host == "0.0.0.0" || host == "::" ? MachineName() : host;
  if (absl::StrContains(name, ':')) name = absl::StrCat("[", name, "]");
  return absl::StrCat("http://", name, ":", port, "/");
}

// The port is not compared, as an SSH tunnel may change it.
bool HttpAddress::AnswersTo(std::string_view host_header) const {
  if (const size_t colon = host_header.rfind(':');
      colon != std::string_view::npos && PortIn(host_header.substr(colon + 1)))
    host_header = host_header.substr(0, colon);
  const std::optional<std::string> name = HostIn(host_header);
  if (!name) return false;
  if (HttpAddress{*name}.IsLoopback()) return true;
  return !IsLoopback() && (*name == host || *name == MachineName() ||
                           IsIp(AF_INET, *name) || IsIp(AF_INET6, *name));
}

}  // namespace spar::web
