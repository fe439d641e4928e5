#include "base/local_peer.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/socket.h"

namespace spar {
namespace {

constexpr int64_t kMaxTableBytes = 256 << 20;
// A table is read in pieces, so a line can be missed while other sockets close.
constexpr int kTableReadings = 3;

// As the kernel's table for IPv4, or that for IPv6, spells it.
std::string InTable(const HostPort& end, bool ipv6) {
  const std::string host =
      absl::StrContains(end.host, ':') ? end.host : "::ffff:" + end.host;
  in6_addr address = {};
  inet_pton(AF_INET6, host.c_str(), &address);
  std::string text;
  const int first = !ipv6 && IN6_IS_ADDR_V4MAPPED(&address) ? 3 : 0;
  for (int word = first; word < 4; ++word)
    absl::StrAppendFormat(&text, "%08X", address.s6_addr32[word]);
  return absl::StrFormat("%s:%04X", text, end.port);
}

std::optional<uid_t> UserOf(const HostPort& local, const HostPort& remote,
                            bool ipv6) {
  constexpr size_t kUserField = 6;  // Counted from the local address.
  constexpr size_t kInodeField = 8;
  const std::string table =
      ReadFile(ipv6 ? "/proc/net/tcp6" : "/proc/net/tcp", kMaxTableBytes)
          .value_or("");
  const std::string key =
      absl::StrCat(" ", InTable(local, ipv6), " ", InTable(remote, ipv6), " ");
  const size_t at = table.find(key);
  if (at == std::string::npos) return std::nullopt;
  const std::vector<std::string_view> fields = absl::StrSplit(
      std::string_view(table).substr(at, table.find('\n', at) - at), ' ',
      absl::SkipEmpty());
  // A socket that has been closed has no inode, and shows as root's.
  uid_t user = 0;
  if (fields.size() <= kInodeField || fields[kInodeField] == "0" ||
      !absl::SimpleAtoi(fields[kUserField], &user))
    return std::nullopt;
  return user;
}

}  // namespace

absl::Status CheckPeerIsOwner(const HostPort& near, const HostPort& far) {
  std::optional<uid_t> user;
  for (int reading = 0; !user && reading < 2 * kTableReadings; ++reading)
    user = UserOf(far, near, /*ipv6=*/reading % 2 == 1);
  if (user == geteuid() || user == 0U) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "Spar serves this port only to the user who started it");
}

absl::Status CheckPeerIsOwner(int socket) {
  return CheckPeerIsOwner(NearEndOf(socket), FarEndOf(socket));
}

}  // namespace spar
