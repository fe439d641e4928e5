#include "engine/process/tcp.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/clock.h"
#include "base/status.h"

namespace spar::engine {
namespace {

constexpr size_t kMaxLineBytes = 4096;

absl::Status SocketError(std::string_view action, std::string_view address) {
  const std::string cause = std::generic_category().message(errno);
  return absl::FailedPreconditionError(
      absl::StrCat("cannot ", action, " ", address, ": ", cause));
}

absl::Status Closed() {
  return absl::UnavailableError("it closed the connection");
}

absl::StatusOr<sockaddr> Resolve(std::string_view address) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(address, absl::MaxSplits(':', 1));
  addrinfo hints = {};
  hints.ai_family = AF_INET;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* places = nullptr;
  if (getaddrinfo(parts.first.c_str(), parts.second.c_str(), &hints, &places) !=
      0) {
    return absl::InvalidArgumentError(
        absl::StrCat(address, " is not an address in IPv4"));
  }
  const sockaddr place = *places->ai_addr;
  freeaddrinfo(places);
  return place;
}

int OpenSocket() { return socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0); }

}  // namespace

absl::StatusOr<Socket> Socket::Bind(std::string_view address) {
  SPAR_ASSIGN_OR_RETURN(const sockaddr place, Resolve(address));
  Socket bound(OpenSocket());
  const int on = 1;
  if (bound.descriptor_ < 0 ||
      setsockopt(bound.descriptor_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) !=
          0 ||
      bind(bound.descriptor_, &place, sizeof place) != 0) {
    return SocketError("listen on", address);
  }
  return bound;
}

absl::StatusOr<Socket> Socket::Connect(std::string_view address) {
  SPAR_ASSIGN_OR_RETURN(const sockaddr place, Resolve(address));
  Socket connected(OpenSocket());
  if (connected.descriptor_ < 0 ||
      connect(connected.descriptor_, &place, sizeof place) != 0) {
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
  sockaddr_in place = {};
  socklen_t size = sizeof place;
  getsockname(descriptor_, reinterpret_cast<sockaddr*>(&place), &size);
  std::array<char, INET_ADDRSTRLEN> host = {};
  inet_ntop(AF_INET, &place.sin_addr, host.data(), host.size());
  return absl::StrCat(host.data(), ":", ntohs(place.sin_port));
}

LineSocket::LineSocket(Socket socket)
    : socket_(std::move(socket)), lines_(socket_.descriptor(), kMaxLineBytes) {}

absl::Status LineSocket::WriteLine(std::string_view line) const {
  const std::string text = absl::StrCat(line, "\n");
  const ssize_t sent =
      send(descriptor(), text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  return sent == std::ssize(text) ? absl::OkStatus() : Closed();
}

absl::StatusOr<std::string> LineSocket::ReadLine(absl::Time deadline,
                                                 const std::stop_token& stop) {
  while (!Ready()) {
    if (stop.stop_requested()) return absl::CancelledError("it was stopped");
    if (SteadyNow() > deadline)
      return absl::DeadlineExceededError("it did not answer in time");
    pollfd stream = {descriptor(), POLLIN, 0};
    poll(&stream, 1, kPollMilliseconds);
  }
  std::optional<std::string> line = lines_.Next();
  if (!line) return Closed();
  return *std::move(line);
}

}  // namespace spar::engine
