#ifndef SPAR_BASE_HOST_H_
#define SPAR_BASE_HOST_H_

#include <unistd.h>

#include <array>
#include <climits>
#include <optional>
#include <string>
#include <string_view>

namespace spar {

inline std::string HostName() {
  std::array<char, HOST_NAME_MAX + 1> name = {};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data()
                                                        : "localhost";
}

// A TCP address.
struct HostPort {
  std::string host = "127.0.0.1";  // An IPv6 address has no brackets.
  int port = 0;                    // To a server, 0 is any free one.

  // Reads HOST:PORT, where the host is a name, IPv4, or IPv6 in brackets.
  static std::optional<HostPort> Parse(std::string_view text);
  // The same, or a PORT or :PORT on loopback.
  static std::optional<HostPort> ParseOrLoopback(std::string_view text);

  std::string ToString() const;
  bool IsNumeric() const;
  bool IsLoopback() const;
  // Where to find a server that listens here: on every interface, by this
  // machine's name.
  HostPort Reachable() const;
};

}  // namespace spar

#endif  // SPAR_BASE_HOST_H_
