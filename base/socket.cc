#include "base/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <optional>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar {
namespace {

using AddressList = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

absl::Status SocketError(
    std::string_view action, std::string_view address,
    std::string_view cause = std::generic_category().message(errno)) {
  return absl::FailedPreconditionError(
      absl::StrCat("cannot ", action, " ", address, ": ", cause));
}

absl::StatusOr<AddressList> Resolve(std::string_view address, int family) {
  const std::optional<HostPort> parsed = HostPort::Parse(address);
  if (!parsed) return BadInput("it is not HOST:PORT");
  addrinfo hints = {};
  hints.ai_flags = AI_PASSIVE;
  hints.ai_family = family;
  hints.ai_socktype = SOCK_STREAM;
  // gRPC takes "[::]" to mean IPv4 too, where there is no IPv6.
  const bool all = parsed->host == "::" && family == AF_UNSPEC;
  addrinfo* places = nullptr;
  if (const int failure =
          getaddrinfo(all ? nullptr : parsed->host.c_str(),
                      absl::StrCat(parsed->port).c_str(), &hints, &places))
    return BadInput(gai_strerror(failure));
  return AddressList(places, freeaddrinfo);
}

absl::StatusOr<AddressList> ResolveIpv4(std::string_view address) {
  absl::StatusOr<AddressList> places = Resolve(address, AF_INET);
  if (places.ok()) return places;
  return BadInput(address, " is not an address in IPv4");
}

int OpenSocket(const addrinfo& place) {
  return socket(place.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

HostPort EndOf(int socket, decltype(&getsockname) ask) {
  sockaddr_storage storage = {};
  auto* const address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> host = {};
  std::array<char, NI_MAXSERV> port = {};
  HostPort end;
  if (ask(socket, address, &size) != 0 ||
      getnameinfo(address, size, host.data(), host.size(), port.data(),
                  port.size(), NI_NUMERICHOST | NI_NUMERICSERV) != 0 ||
      !absl::SimpleAtoi(port.data(), &end.port))
    return {};
  end.host = host.data();
  return end;
}

}  // namespace

absl::StatusOr<Socket> Socket::BindAt(const addrinfo& place,
                                      std::string_view address) {
  Socket bound(OpenSocket(place));
  const int on = 1;
  if (bound.descriptor_ < 0 ||
      setsockopt(bound.descriptor_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) !=
          0 ||
      bind(bound.descriptor_, place.ai_addr, place.ai_addrlen) != 0) {
    return SocketError("listen on", address);
  }
  return bound;
}

absl::StatusOr<std::vector<Socket>> Socket::BindAll(std::string_view address) {
  const absl::StatusOr<AddressList> places = Resolve(address, AF_UNSPEC);
  if (!places.ok())
    return SocketError("listen on", address, places.status().message());
  std::vector<Socket> sockets;
  absl::Status failure;
  for (const addrinfo* place = places->get(); place != nullptr;
       place = place->ai_next) {
    // They share the first one's port, which IPv6 keeps in the same place.
    if (!sockets.empty()) {
      reinterpret_cast<sockaddr_in*>(place->ai_addr)->sin_port =
          htons(NearEndOf(sockets.front().descriptor_).port);
    }
    absl::StatusOr<Socket> bound = BindAt(*place, address);
    failure.Update(bound.status());
    if (bound.ok()) sockets.push_back(*std::move(bound));
  }
  if (sockets.empty()) return failure;
  return sockets;
}

absl::StatusOr<Socket> Socket::Bind(std::string_view address) {
  SPAR_ASSIGN_OR_RETURN(const AddressList place, ResolveIpv4(address));
  return BindAt(*place, address);
}

absl::StatusOr<Socket> Socket::Connect(std::string_view address) {
  SPAR_ASSIGN_OR_RETURN(const AddressList place, ResolveIpv4(address));
  Socket connected(OpenSocket(*place));
  if (connected.descriptor_ < 0 ||
      connect(connected.descriptor_, place->ai_addr, place->ai_addrlen) != 0) {
    return SocketError("connect to", address);
  }
  return connected;
}

Socket::~Socket() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status Socket::Listen() const {
  if (listen(descriptor_, SOMAXCONN) == 0) return absl::OkStatus();
  return SocketError("listen on", address());
}

absl::StatusOr<Socket> Socket::Accept() const {
  const int accepted = accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC);
  if (accepted < 0) return SocketError("take a call on", address());
  return Socket(accepted);
}

std::string Socket::address() const {
  return NearEndOf(descriptor_).ToString();
}

HostPort NearEndOf(int socket) { return EndOf(socket, getsockname); }
HostPort FarEndOf(int socket) { return EndOf(socket, getpeername); }

absl::StatusOr<std::string> LocalHostToward(const std::string& host) {
  SPAR_ASSIGN_OR_RETURN(const AddressList place,
                        Resolve(HostPort{host, 1}.ToString(), AF_UNSPEC));
  const int probe = socket(place->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const absl::Cleanup release = [probe] { close(probe); };
  if (connect(probe, place->ai_addr, place->ai_addrlen) != 0)
    return SocketError("find a route to", host);
  return NearEndOf(probe).host;
}

}  // namespace spar
