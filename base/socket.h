#ifndef SPAR_BASE_SOCKET_H_
#define SPAR_BASE_SOCKET_H_

#include <netdb.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/host.h"

namespace spar {

// An open TCP socket. Addresses are HOST:PORT.
class Socket {
 public:
  // Holds a port, a free one for port 0, at each of the host's addresses where
  // it can be had. It fails if there is none. Until Listen is called, another
  // program that is told the port may listen there.
  static absl::StatusOr<std::vector<Socket>> BindAll(std::string_view address);
  // These two are for IPv4 alone.
  static absl::StatusOr<Socket> Bind(std::string_view address);
  static absl::StatusOr<Socket> Connect(std::string_view address);

  Socket(Socket&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~Socket();

  absl::Status Listen() const;
  // Waits for a caller.
  absl::StatusOr<Socket> Accept() const;

  int descriptor() const { return descriptor_; }
  // Of this end, in numbers.
  std::string address() const;

 private:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  static absl::StatusOr<Socket> BindAt(const addrinfo& place,
                                       std::string_view address);

  int descriptor_;
};

// The two ends of a socket, in numbers. The port is 0 if there is no such end.
HostPort NearEndOf(int socket);
HostPort FarEndOf(int socket);

// The address from which this machine would reach that one. Nothing is sent.
absl::StatusOr<std::string> LocalHostToward(const std::string& host);

}  // namespace spar

#endif  // SPAR_BASE_SOCKET_H_
